-- A made-up food wholesaler: reps, customers, suppliers, products, warehouses, orders and their lines.

CREATE TABLE sales_reps AS SELECT i::INT AS id,
  ['Alice Byrne', 'Bruno Costa', 'Chloe Park', 'Derek Stone', 'Esme Ward', 'Farid Aziz', 'Greta Holm'][i] AS name,
  ['Field', 'Inside'][1 + i % 2] AS team FROM range(1, 8) t(i);
CREATE TABLE warehouses AS SELECT i::INT AS id, ['Columbus', 'Memphis', 'Reno', 'Allentown'][i] AS name
FROM range(1, 5) t(i);
CREATE TABLE customers AS SELECT i::INT AS id,
  ['Oak', 'Bluebird', 'Copper', 'Juniper', 'Lantern', 'Magnolia', 'Redwood', 'Saffron', 'Willow', 'Anchor', 'Beacon',
   'Clover', 'Falcon'][1 + i % 13] || ' ' ||
  ['House', 'Corner', 'Lane', 'Hall', 'Court', 'Place', 'Garden', 'Bay', 'Ridge', 'Mill'][1 + i % 10] AS name,
  pick(i, 'type', ['restaurant', 'restaurant', 'hotel', 'grocer', 'cafe', 'school']) AS customer_type,
  pick(i, 'region', ['North', 'South', 'East', 'West']) AS region, 1 + r(i, 'rep', 7) AS rep_id,
  pick(i, 'terms', ['net 15', 'net 30', 'net 30', 'net 60']) AS payment_terms,
  5000 + 500 * r(i, 'limit', 120) AS credit_limit, r(i, 'hold', 14) = 0 AS on_credit_hold,
  DATE '2024-01-01' + if(i <= 60, r(i, 'opened', 60), r(i, 'opened', 880)) AS opened_on
FROM range(1, 131) t(i);
CREATE TABLE suppliers AS SELECT i::INT AS id,
  ['Valley Farms', 'Nordic Foods', 'Casa Verde', 'Primo Imports', 'Summit Brands', 'Delta Packers', 'Maison Roux',
   'Hartwell'][i] AS name, ['USA', 'Canada', 'Mexico', 'Italy', 'USA', 'USA', 'France', 'Canada'][i] AS country,
  3 + r(i, 'lead', 40) AS lead_time_days
FROM range(1, 9) t(i);
CREATE TABLE products AS SELECT i::INT AS id, 'SKU-' || (1000 + i) AS sku,
  ['Classic', 'Organic', 'Select'][1 + (i - 1) // 18] || ' ' ||
  ['Butter', 'Cheddar', 'Yogurt', 'Coffee', 'Lemonade', 'Green Tea', 'Fries', 'Peas', 'Ice Cream', 'Rice', 'Flour',
   'Pasta', 'Bacon', 'Chicken', 'Salami', 'Tomatoes', 'Onions', 'Apples'][1 + (i - 1) % 18] AS name,
  ['Dairy', 'Beverages', 'Frozen', 'Dry Goods', 'Meat', 'Produce'][1 + (i - 1) % 18 // 3] AS category,
  1 + r(i, 'supplier', 8) AS supplier_id, ((1500 + r(i, 'price', 9000)) / 100)::DECIMAL(9, 2) AS list_price,
  (list_price * (60 + r(i, 'cost', 25)) / 100)::DECIMAL(9, 2) AS unit_cost,
  if(r(i, 'out', 10) = 0, 0, r(i, 'stock', 900)) AS cases_on_hand, 50 + 10 * r(i, 'reorder', 15) AS reorder_point
FROM range(1, 55) t(i);
CREATE TABLE orders AS SELECT * EXCLUDE (off),
  if(off, 'cancelled', if(delivered_on IS NULL, 'open', 'delivered')) AS status
FROM (SELECT 10000 + i::INT AS id, c.id AS customer_id, 1 + r(i, 'from', 4) AS warehouse_id,
  day_from(i, 'ordered', opened_on) AS ordered_on, ordered_on + 4 + r(i, 'promise', 5) AS promised_on,
  r(i, 'cancel', 16) = 0 AS off, if(off, NULL, if_past(ordered_on + 1 + r(i, 'takes', 8))) AS delivered_on,
  pick(i, 'channel', ['portal', 'portal', 'phone', 'EDI', 'email']) AS channel,
  ((2000 + r(i, 'freight', 16000)) / 100)::DECIMAL(9, 2) AS freight_cost
  FROM range(1, 1601) t(i) JOIN customers c ON c.id = 1 + r(i, 'buyer', 124) ORDER BY i);
CREATE TABLE order_lines AS SELECT i::INT AS id, 10001 + if(i <= 1600, i - 1, r(i, 'order', 1600))::INT AS order_id,
  p.id AS product_id, 1 + r(i, 'qty', 60) AS quantity, list_price AS unit_price, unit_cost,
  (quantity * list_price * pick(i, 'off', [0, 0, 0, 5, 10, 15]) / 100)::DECIMAL(9, 2) AS discount
FROM range(1, 4801) t(i) JOIN products p ON p.id = 1 + r(i, 'item', 52) ORDER BY i;
