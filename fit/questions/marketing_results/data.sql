CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE campaign_results AS SELECT
  DATE '2026-06-14'-r(i,'mard',300) AS "Date",
  pick(i,'marn',['Spring Launch','Brand Lift','Retargeting','Holiday Push','Loyalty Boost','Free Trial']) AS "Campaign_Name",
  pick(i,'marc',['Email','Facebook','Google Ads','Instagram','YouTube']) AS "Channel_Used",
  pick(i,'mara',['Students','Parents','Professionals']) AS "Target_Audience",
  (5000+r(i,'mari',85001)) AS "Impr.",
  "Impr."*(5+r(i,'mark',56))//1000 AS "Clicks",
  "Clicks"*(1+r(i,'marv',12))//100 AS "Conv.",
  ((5000+r(i,'mars',195001))/100)::DECIMAL(12,2) AS "Amount Spent (USD)",
  ("Conv."*(20+r(i,'marr',71)))::DECIMAL(12,2) AS "Revenue"
FROM range(800) t(i) ORDER BY i;
