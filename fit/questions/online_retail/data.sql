CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE online_retail AS SELECT
  536000+i//4 AS "InvoiceNo",
  pick(i,'onls',['Glass Lantern','Jumbo Bag','Party Bunting','Cake Stand','Alarm Clock','Tea Towel','Doormat','Lunch Box']) AS "Description",
  (1+r(i,'onlq',48)) AS "Quantity",
  DATE '2026-06-14'-r("InvoiceNo",'d',500) AS "InvoiceDate",
  ((50+r(i,'onlu',1151))/100)::DECIMAL(12,2) AS "UnitPrice",
  12000+r("InvoiceNo",'c',90) AS "CustomerID",
  pick("CustomerID",'onlk',['United Kingdom','United Kingdom','France','Germany','Spain','Norway']) AS "Country"
FROM range(2000) t(i) ORDER BY i;
