CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE inventory AS SELECT
  'SK-'||(1000+i) AS "SKU",
  pick(i,'stoc',['Toys','Garden','Kitchen','Tools','Stationery']) AS "Product Category",
  pick(i,'stos',['Norco','Alder Supply','Brightway','Kestrel']) AS "Supplier",
  pick(i,'stow',['Downtown','Airport','Eastgate']) AS "Store",
  greatest(0,(0+r(i,'stoq',321))-20) AS "Qty On Hand",
  (10+r(i,'stor',51)) AS "Reorder Lvl",
  ((100+r(i,'stou',8901))/100)::DECIMAL(12,2) AS "Unit Cost",
  ("Unit Cost"*(120+r(i,'stop',101))/100)::DECIMAL(12,2) AS "Retail Price",
  "Qty On Hand"*"Unit Cost" AS "Stock Value",
  (2+r(i,'stol',29)) AS "Lead Time (days)",
  DATE '2026-06-14'-r(i,'stod',300) AS "Last Restocked"
FROM range(700) t(i) ORDER BY i;
