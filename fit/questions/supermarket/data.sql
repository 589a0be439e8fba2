CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE supermarket_sales AS SELECT
  'INV-'||(1000+i) AS "Invoice ID",
  pick(i,'supb',['Yangon','Mandalay','Naypyitaw']) AS "City",
  pick(i,'supc',['Member','Normal']) AS "Customer type",
  pick(i,'supg',['Male','Female']) AS "Gender",
  pick(i,'supl',['Health and beauty','Electronic accessories','Sports and travel','Food and beverages','Fashion accessories']) AS "Product line",
  ((1000+r(i,'supu',9000))/100)::DECIMAL(12,2) AS "Unit price",
  (1+r(i,'supq',10)) AS "Quantity",
  ("Unit price"*"Quantity"*0.05)::DECIMAL(12,2) AS "Tax 5%",
  "Unit price"*"Quantity"+"Tax 5%" AS "Total",
  DATE '2026-06-14'-r(i,'supd',165) AS "Date",
  pick(i,'supp',['Cash','Ewallet','Credit card']) AS "Payment",
  (40+r(i,'supr',61))/10 AS "Rating"
FROM range(1000) t(i) ORDER BY i;
