CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE card_activity AS SELECT
  DATE '2026-06-14'-r(i,'cred',400) AS "Trans. Date",
  pick(i,'creh',['Dana Holt','Raj Mehta','Eva Lind','Omar Said']) AS "Card Member",
  pick(i,'crem',['SkyJet','Metro Cabs','Grand Inn','Paper Depot','Cloudbox','Bistro Nine','Bean Bar']) AS "Merchant Name",
  CASE WHEN "Merchant Name" IN ('SkyJet','Metro Cabs','Grand Inn') THEN 'Travel' WHEN "Merchant Name" LIKE 'B%' THEN 'Restaurants' ELSE 'Office' END AS "Category",
  ((300+r(i,'crea',69701))/100)::DECIMAL(12,2) AS "Amount (USD)",
  pick(i,'cref',['Y','N','N','N']) AS "Foreign Txn",
  floor("Amount (USD)"*(1+r(i,'crew',3)))::INT AS "Reward Pts",
  'TX'||(5000+i) AS "Ref #"
FROM range(1200) t(i) ORDER BY i;
