CREATE TABLE stock_list AS SELECT
  'SK-' || (100 + i) AS sku,
  ['Hammers', 'Gloves', 'Nails'][i % 3 + 1] AS category,
  i * 7 % 12 AS qty_on_hand,
  3 + i % 4 AS reorder_level,
  ['Closed Sold', 'Closed Scrapped', 'Listed', 'Reserved', 'Listed'][i % 5 + 1] AS status,
  20 + i * 17 % 90 AS picking_minutes
FROM range(40) r(i);
