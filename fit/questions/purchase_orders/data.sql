-- A manufacturer's purchase order export from its ERP system, one row for each order.
CREATE TABLE purchase_orders AS
SELECT 'PO-' || (45001 + i) AS "PO Number", d AS "PO Date",
  ['Acme Industrial', 'Borealis Supply', 'Castor Trading', 'Dynamo Parts', 'Eastgate Inc', 'Fulton Group',
   'Garnet Direct', 'Helix Corp'][v + 1] AS "Vendor Name", person(50 + r(i, 'b', 5)) AS "Buyer",
  pick(i, 'c', ['Production', 'Production', 'Maintenance', 'Logistics', 'Engineering', 'Admin']) AS "Cost Center",
  ['Steel Sheet', 'Copper Wire', 'Cartons', 'Pallets', 'Bearings', 'Drive Belts', 'Toner', 'Copy Paper'][p + 1]
  AS "Item", ['Raw Materials', 'Packaging', 'MRO', 'Office Supplies'][p // 2 + 1] AS "Spend Category",
  5 * (1 + r(i, 'q', 40)) AS "Order Qty",
  ([84, 61, 3, 14, 22, 31, 47, 6][p + 1] * (0.9 + r(i, 'u', 250) / 1000))::DECIMAL(8, 2) AS "Unit Price",
  ("Order Qty" * "Unit Price")::DECIMAL(12, 2) AS "PO Total", d + 18 + r(i, 'e', 8) AS "Promised Date",
  if(s > 2 AND d + lag < DATE '2026-06-15', d + lag, NULL) AS "Received Date",
  CASE WHEN s < 2 THEN 'Cancelled' WHEN "Received Date" IS NOT NULL THEN 'Received'
    WHEN d > DATE '2026-06-07' THEN 'Pending Approval' ELSE 'Open' END AS "PO Status"
FROM (SELECT i, DATE '2024-01-03' + (i * 892 // 850)::INTEGER AS d, r(i, 'v', 8) AS v, r(i, 'p', 8) AS p,
  r(i, 's', 36) AS s, 6 + r(i, 'l', 17 + 2 * v) AS lag FROM range(850) t(i));
