-- A builders' merchant's stock list, one row for each SKU.
CREATE TABLE stock_list AS
SELECT 'SK-' || (1000 + i) AS "SKU",
  ['Apex', 'Boxer', 'Crown', 'Delta', 'Eagle', 'Forge', 'Titan'][1 + i // 15 % 7] || ' ' ||
  ['Hammer', 'Chisel', 'Spanner', 'Hex Bolt', 'Wood Screw', 'Wall Plug', 'Ball Valve', 'Pipe Clip', 'Hose', 'Cable',
   'Conduit', 'Junction Box', 'Gloves', 'Goggles', 'Helmet'][1 + i % 15] || ' ' ||
  ['Basic', 'Pro', 'Max'][1 + i // 105] AS "Description",
  ['Hand Tools', 'Fixings', 'Plumbing', 'Electrical', 'Safety'][1 + i % 15 // 3] AS "Category",
  pick(i, 's', ['Harlow Trade', 'Kestrel Ltd', 'Marsden & Co', 'Norvik', 'Pennine Supply', 'Redfern']) AS "Supplier",
  pick(i, 'w', ['Leeds', 'Leeds', 'Bristol', 'Glasgow']) AS "Warehouse",
  pick(i, 'b', ['A', 'B', 'C', 'D']) || '-' || (10 + r(i, 'n', 40)) AS "Bin Location",
  if(r(i, 'z', 14) = 0, 0, 1 + r(i, 'q', 420)) AS "Qty On Hand", 10 * (1 + r(i, 'r', 8)) AS "Reorder Level",
  if(r(i, 'o', 4) = 0, 25 * (1 + r(i, 'oo', 8)), 0) AS "Qty On Order",
  (0.5 + r(i, 'c', 6000) / 100)::DECIMAL(8, 2) AS "Unit Cost",
  ("Unit Cost" * (1.2 + r(i, 'm', 70) / 100))::DECIMAL(8, 2) AS "Sell Price",
  ("Qty On Hand" * "Unit Cost")::DECIMAL(12, 2) AS "Stock Value", 2 + r(i, 'l', 35) AS "Lead Time (days)",
  DATE '2026-06-14' - r(i, 'd', if(r(i, 'e', 6) = 0, 700, 60)) AS "Last Sold",
  if(r(i, 'x', 12) = 0, 'Y', 'N') AS "Discontinued"
FROM range(315) t(i);
