-- A supermarket's till export, one row for each item line on a receipt.
CREATE TABLE till_receipts AS
SELECT 'R' || (70001 + o) AS "Receipt No", DATE '2026-06-14' - (519 - o) // 2 AS "Trans Date",
  TIME '08:00' + to_minutes(r(o, 't', 780)) AS "Trans Time",
  ['High Street', 'Riverside', 'Northgate'][1 + r(o, 'c', 9) % 3] AS "Store", 1 + r(o, 'n', 6) AS "Till",
  person(r(o, 'c', 9)) AS "Cashier", 4010 + p AS "PLU",
  ['Bananas', 'Tomatoes', 'Avocado', 'Whole Milk 2L', 'Mature Cheddar', 'Greek Yoghurt', 'Sourdough Loaf', 'Croissant',
   'Bagels 4pk', 'Chicken Breast', 'Beef Mince', 'Pork Sausages', 'Red Wine', 'Orange Juice', 'Cola 2L'][p + 1]
  AS "Item Description", ['Produce', 'Dairy', 'Bakery', 'Meat', 'Drinks'][p // 3 + 1] AS "Dept",
  1 + r(i, 'q', 4) AS "Qty",
  [1.1, 1.45, .95, 1.65, 3.8, 2.1, 2.9, .85, 1.75, 5.4, 4.25, 3.2, 8.5, 2.3, 1.9][p + 1]::DECIMAL(6, 2) AS "Unit Price",
  ("Qty" * "Unit Price" * if(r(i, 'd', 6) = 0, 0.2, 0))::DECIMAL(6, 2) AS "Discount",
  ("Qty" * "Unit Price" - "Discount")::DECIMAL(8, 2) AS "Line Total",
  pick(o, 'm', ['CARD', 'CARD', 'CARD', 'CASH', 'CASH', 'VOUCHER']) AS "Tender Type",
  if(r(o, 'l', 5) < 2, 'LC' || (88100 + r(o, 'k', 90)), NULL) AS "Loyalty Card No"
FROM (SELECT i, r(i, 'o', 520) AS o, r(i, 'p', 15) AS p FROM range(1500) t(i)) ORDER BY o, i;
