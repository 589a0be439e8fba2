CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE coffee_shop_sales AS SELECT
  i+1 AS "transaction_id",
  DATE '2026-06-14'-r(i,'cofd',165) AS "transaction_date",
  (1+r(i,'cofq',4)) AS "transaction_qty",
  pick(i,'cofs',['Astoria','Lower Manhattan','Harbor Point']) AS "store_location",
  pick(i,'cofp',['Latte','Espresso','Mocha','Chai','Earl Grey','Scone','Croissant']) AS "product_type",
  CASE WHEN "product_type" IN ('Chai','Earl Grey') THEN 'Tea' WHEN "product_type" IN ('Scone','Croissant') THEN 'Bakery' ELSE 'Coffee' END AS "product_category",
  pick(i,'cofz',['Small','Regular','Large']) AS "Size",
  ((10+r(i,'cofu',13))/4)::DECIMAL(12,2) AS "unit_price",
  "transaction_qty"*"unit_price" AS "Total_Bill"
FROM range(2000) t(i) ORDER BY i;
