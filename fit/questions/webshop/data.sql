-- A homeware web shop's order export, one row for each order line.
CREATE TABLE order_lines AS
SELECT 'SO-' || (1001 + o) AS "Order No", TIMESTAMP '2024-01-01' + to_minutes(r(o, 't', 896 * 1440)) AS "Created at",
  person(r(o, 'c', 190)) AS "Billing Name",
  pick(r(o, 'c', 190), 'k', ['Germany', 'Germany', 'France', 'Spain', 'Ireland', 'Italy']) AS "Shipping Country",
  pick(o, 'f', ['fulfilled', 'fulfilled', 'fulfilled', 'fulfilled', 'unfulfilled']) AS "Fulfillment Status",
  pick(o, 'm', ['Credit Card', 'Credit Card', 'PayPal', 'Klarna']) AS "Payment Method",
  pick(o, 'd', [NULL, NULL, NULL, NULL, 'WELCOME10', 'VIP10', 'FRIEND10']) AS "Discount Code",
  ['Linen Apron', 'Tea Towel', 'Chef Knife', 'Iron Skillet', 'Stoneware Mug', 'Salad Bowl', 'Desk Lamp',
   'Soy Candle'][p + 1] AS "Lineitem name",
  ['Textiles', 'Cookware', 'Tableware', 'Decor'][p // 2 + 1] AS "Product Type", 1 + r(i, 'q', 5) AS "Qty",
  [32, 9.5, 74, 58, 14.5, 27, 69, 18][p + 1]::DECIMAL(8, 2) AS "Unit Price",
  ("Qty" * "Unit Price" * if("Discount Code" IS NULL, 1, 0.9))::DECIMAL(10, 2) AS "Line Total (EUR)",
  if(r(i, 'g', 7) = 0, 'yes', 'no') AS "Gift Wrap"
FROM (SELECT i, r(i, 'o', 800) AS o, r(i, 'p', 8) AS p FROM range(1400) t(i)) ORDER BY o, i;
