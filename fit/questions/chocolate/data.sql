CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE chocolate_sales AS SELECT
  pick(i,'chos',['Jo Barr','Kai Lund','Mona Pike','Ned Frost','Ola Quinn','Pia Stone','Rex Hale']) AS "Sales Person",
  pick(i,'choc',['UK','India','Australia','Canada','USA','New Zealand']) AS "Country",
  pick(i,'chop',['Mint Chip Choco','Dark Bites','Peanut Butter Cubes','Milk Bars','Orange Choco','Eclairs']) AS "Product",
  DATE '2026-06-14'-r(i,'chod',530) AS "Date",
  (100+r(i,'choa',18901)) AS "Amount",
  (5+r(i,'chob',696)) AS "Boxes Shipped"
FROM range(1100) t(i) ORDER BY i;
