-- An online shop for home and outdoor goods: size() orders, from January 2024 to the day before the mart's `today`.

CREATE TEMP MACRO last_day() AS DATE '2026-06-14';
CREATE TEMP MACRO customer_count() AS greatest(30, size() // 10);

CREATE TABLE regions (id INTEGER PRIMARY KEY, name VARCHAR NOT NULL, manager VARCHAR NOT NULL);
INSERT INTO regions
SELECT range + 1, ['Northeast', 'Southeast', 'Midwest', 'Southwest', 'Pacific'][range + 1], person(2400 + range)
FROM range(5);

CREATE TEMP TABLE cities AS
SELECT *, 0 AS lot FROM (VALUES
  (1, 'Boston', 'Massachusetts', 1, 9), (2, 'Brooklyn', 'New York', 1, 14), (3, 'Buffalo', 'New York', 1, 3),
  (4, 'Pittsburgh', 'Pennsylvania', 1, 4), (5, 'Atlanta', 'Georgia', 2, 8), (6, 'Miami', 'Florida', 2, 6),
  (7, 'Tampa', 'Florida', 2, 3), (8, 'Winston-Salem', 'North Carolina', 2, 2), (9, 'Chicago', 'Illinois', 3, 11),
  (10, 'O''Fallon', 'Missouri', 3, 2), (11, 'St. Louis', 'Missouri', 3, 4), (12, 'Madison', 'Wisconsin', 3, 3),
  (13, 'Austin', 'Texas', 4, 7), (14, 'Houston', 'Texas', 4, 6), (15, 'Española', 'New Mexico', 4, 1),
  (16, 'Tucson', 'Arizona', 4, 3), (17, 'Seattle', 'Washington', 5, 9), (18, 'Portland', 'Oregon', 5, 6),
  (19, 'San José', 'California', 5, 7), (20, 'Los Angeles', 'California', 5, 12)
) AS t(id, city, state, region_id, weight);

CREATE TABLE customers (
  id INTEGER PRIMARY KEY, name VARCHAR NOT NULL, email VARCHAR, city VARCHAR NOT NULL, state VARCHAR NOT NULL,
  region_id INTEGER NOT NULL, segment VARCHAR NOT NULL, referral_source VARCHAR, signed_up_on DATE NOT NULL);
-- Customers sign up in the order of their ids, a third of them before the first order.
INSERT INTO customers
SELECT n, person(n), CASE WHEN chance('has email', n) < 0.94 THEN email_of(person(n), n) END, city, state, region_id,
       one_of('segment', n, ['consumer', 'consumer', 'consumer', 'consumer', 'consumer', 'business', 'business', 'education']),
       one_of('referral', n, ['search', 'search', 'search', 'social', 'social', 'friend', 'podcast', NULL, NULL]),
       last_day() - (1340 * (customer_count() - n) // customer_count())::INTEGER
FROM (SELECT range + 1 AS n, below('city', range, (SELECT sum(weight) FROM cities)) AS slot FROM range(customer_count()))
ASOF JOIN raffle(cities) ON slot >= first_slot
ORDER BY n;

CREATE TABLE categories (id INTEGER PRIMARY KEY, name VARCHAR NOT NULL, department VARCHAR NOT NULL);
INSERT INTO categories VALUES
  (1, 'Cookware', 'Home'), (2, 'Bedding', 'Home'), (3, 'Lighting', 'Home'), (4, 'Camping', 'Outdoors'),
  (5, 'Garden', 'Outdoors'), (6, 'Cycling', 'Outdoors'), (7, 'Stationery', 'Office'), (8, 'Furniture', 'Office'),
  (9, 'Audio', 'Electronics'), (10, 'Chargers & Cables', 'Electronics');

-- `weight` is how well it sells; the last three have never sold.
CREATE TEMP TABLE catalogue AS FROM (VALUES
  (1, 'Cast Iron Skillet', 1, 'Hearthwick', 39.00, 17.50, 30), (2, 'Dutch Oven', 1, 'Hearthwick', 119.00, 58.00, 14),
  (3, 'Chef''s Knife', 1, 'Hearthwick', 74.50, 29.00, 18), (4, 'Crêpe Pan', 1, 'Maison Édouard', 44.00, 21.25, 6),
  (5, 'Sauté Pan', 1, 'Maison Édouard', 89.00, 46.00, 8), (6, 'Linen Sheet Set', 2, 'Maison Édouard', 149.00, 61.00, 12),
  (7, 'Down Pillow', 2, 'Nimbly', 59.00, 22.40, 20), (8, 'Wool Throw', 2, 'Nimbly', 84.00, 37.00, 11),
  (9, 'Weighted Blanket', 2, 'Nimbly', 129.00, 71.00, 7), (10, 'Desk Lamp', 3, 'Lumora', 49.99, 19.80, 21),
  (11, 'Floor Lamp', 3, 'Lumora', 139.00, 66.00, 7), (12, 'String Lights', 3, 'Lumora', 24.99, 7.10, 24),
  (13, 'Smart Bulb', 3, 'Voltaro', 14.99, 8.90, 33), (14, 'Two-Person Tent', 4, 'Tarnridge', 229.00, 124.00, 8),
  (15, 'Sleeping Bag', 4, 'Tarnridge', 109.00, 52.00, 12), (16, 'Trail Stove', 4, 'Tarnridge', 54.00, 26.50, 10),
  (17, 'Headlamp', 4, 'Lumora', 29.50, 10.20, 22), (18, 'Insulated Bottle', 4, 'Tarnridge', 27.00, 8.30, 40),
  (19, 'Pruning Shears', 5, 'O''Dell & Daughters', 32.00, 12.75, 13), (20, 'Cedar Planter', 5, 'O''Dell & Daughters', 68.00, 39.00, 8),
  (21, 'Watering Can', 5, 'O''Dell & Daughters', 26.00, 11.00, 11), (22, 'Jalapeño Seed Kit', 5, 'O''Dell & Daughters', 12.50, 3.20, 15),
  (23, 'Commuter Helmet', 6, 'Spokewell', 79.00, 35.00, 10), (24, 'Pannier', 6, 'Spokewell', 64.00, 30.50, 7),
  (25, 'Tire Pump', 6, 'Spokewell', 36.00, 16.00, 9), (26, 'Folding Bike', 6, 'Spokewell', 749.00, 565.00, 2),
  (27, 'Dotted Notebook', 7, 'Quillon', 16.00, 4.10, 45), (28, 'Fountain Pen', 7, 'Quillon', 42.00, 14.00, 12),
  (29, 'Wall Planner', 7, 'Quillon', 19.50, 5.60, 14), (30, 'Gel Pen Pack', 7, 'Quillon', 8.99, 2.70, 36),
  (31, 'Standing Desk', 8, 'Oakhollow', 499.00, 342.00, 4), (32, 'Ergonomic Chair', 8, 'Oakhollow', 329.00, 198.00, 6),
  (33, 'Bookshelf', 8, 'Oakhollow', 159.00, 104.00, 5), (34, 'Monitor Stand', 8, 'Oakhollow', 45.00, 18.00, 13),
  (35, 'Wireless Headphones', 9, 'Voltaro', 179.00, 112.00, 16), (36, 'Portable Speaker', 9, 'Voltaro', 69.99, 41.00, 17),
  (37, 'Turntable', 9, 'Voltaro', 249.00, 181.00, 3), (38, 'Earbuds', 9, 'Voltaro', 89.00, 47.00, 23),
  (39, 'USB-C Cable', 10, 'Voltaro', 11.99, 2.40, 50), (40, 'Power Bank', 10, 'Voltaro', 39.99, 21.00, 25),
  (41, 'Travel Adapter', 10, 'Voltaro', 22.00, 9.50, 12), (42, 'Solar Panel', 10, 'Tarnridge', 99.00, 94.00, 3),
  (43, 'Fondue Set', 1, 'Maison Édouard', 79.00, 40.00, 0), (44, 'Hammock', 4, 'Tarnridge', 72.00, 31.00, 0),
  (45, 'Letter Opener', 7, 'Quillon', 14.00, 5.00, 0)
) AS t(id, name, category_id, brand, list_price, unit_cost, weight);

CREATE TABLE products (
  id INTEGER PRIMARY KEY, name VARCHAR NOT NULL, sku VARCHAR NOT NULL, category_id INTEGER NOT NULL,
  brand VARCHAR NOT NULL, list_price DECIMAL(10,2) NOT NULL, unit_cost DECIMAL(10,2) NOT NULL,
  units_in_stock INTEGER NOT NULL, discontinued BOOLEAN NOT NULL);
INSERT INTO products
SELECT id, name, printf('SKU-%d', 1000 * category_id + id), category_id, brand, list_price, unit_cost,
       CASE WHEN id % 11 = 0 THEN 0 ELSE 5 + below('stock', id, 12 * weight + 20) END, id IN (9, 29, 43)
FROM catalogue ORDER BY id;

-- Trade grows by about a fifth a year, peaks before Christmas, and is best at the start of the week.
CREATE TEMP TABLE days AS
SELECT id, day, 0 AS lot,
       (1800 + id) * [8, 7, 9, 9, 10, 10, 10, 10, 9, 10, 15, 17][month(day)] * [12, 11, 10, 10, 9, 8, 11][isodow(day)]
         * (90 + below('day', id, 20)) // 10000 AS weight
FROM days_between(DATE '2024-01-01', last_day());

CREATE TEMP TABLE placed AS
WITH drawn AS (
  SELECT range AS n, floor((range + chance('slot', range)) / size() * (SELECT sum(weight) FROM days))::BIGINT AS slot
  FROM range(size())
)
SELECT row_number() OVER (ORDER BY day, second, n) AS id, day, second
FROM (SELECT n, day, 21600 + heaped('second', n, 64800) AS second FROM drawn ASOF JOIN raffle(days) ON slot >= first_slot);

CREATE TABLE orders (
  id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL, ordered_at TIMESTAMP NOT NULL, shipped_on DATE,
  days_to_ship INTEGER, status VARCHAR NOT NULL, channel VARCHAR NOT NULL, payment_method VARCHAR NOT NULL,
  coupon VARCHAR, shipping_fee DECIMAL(10,2) NOT NULL);
INSERT INTO orders
WITH drawn AS (
  SELECT *, chance('fate', id) AS fate, (skewed('wait', id, 8) + (month(day) = 12)::INTEGER)::INTEGER AS wait,
         (customer_count() * (1340 - (last_day() - day)) // 1340) AS signed_up
  FROM placed
), settled AS (
  SELECT *, CASE WHEN fate < 0.05 THEN 'cancelled'
                 WHEN day + wait > last_day() THEN 'processing'
                 WHEN day + wait + 4 > last_day() THEN 'shipped'
                 WHEN fate < 0.09 THEN 'returned'
                 ELSE 'delivered' END AS status,
         -- Some of the orders are those of a few regulars.
         1 + CASE WHEN chance('regular', id) < 0.3 THEN skewed('buyer', id, signed_up) ELSE below('buyer', id, signed_up) END AS buyer
  FROM drawn
)
SELECT id, buyer - (buyer % 17 = 0)::INTEGER,  -- every seventeenth customer never buys
       day + to_seconds(second),
       CASE WHEN status NOT IN ('cancelled', 'processing') THEN day + wait END,
       CASE WHEN status NOT IN ('cancelled', 'processing') THEN wait END,
       status,
       one_of('channel', id, ['web', 'web', 'web', 'web', 'web', 'app', 'app', 'app', 'marketplace', 'phone']),
       one_of('payment', id, ['card', 'card', 'card', 'card', 'wallet', 'wallet', 'invoice', 'voucher']),
       CASE WHEN month(day) = 11 AND day(day) > 20 AND chance('coupon', id) < 0.6 THEN 'THANKS25'
            WHEN chance('coupon', id) < 0.12 THEN one_of('code', id, ['WELCOME10', 'WELCOME10', 'LOYAL15']) END,
       one_of('fee', id, [0, 0, 4.95, 4.95, 7.95, 14.95])
FROM settled ORDER BY id;

-- Outdoor goods sell in summer, and electronics before Christmas.
CREATE TEMP TABLE demand AS
SELECT catalogue.id, range AS lot, list_price, unit_cost,
       weight * CASE WHEN department = 'Outdoors' THEN [1, 1, 2, 4, 6, 7, 6, 5, 3, 2, 1, 2][range]
                     WHEN department = 'Electronics' AND range >= 11 THEN 5
                     ELSE 3 END AS weight
FROM catalogue JOIN categories ON categories.id = category_id, range(1, 13);

CREATE TABLE order_items (
  id INTEGER PRIMARY KEY, order_id INTEGER NOT NULL, product_id INTEGER NOT NULL, quantity INTEGER NOT NULL,
  unit_price DECIMAL(10,2) NOT NULL, discount DECIMAL(10,2) NOT NULL, unit_cost DECIMAL(10,2) NOT NULL);
INSERT INTO order_items
WITH lines AS (
  SELECT id AS order_id, month(ordered_at) AS lot, 2026 - year(ordered_at) AS age,
         coalesce(right(coupon, 2)::INTEGER, 0) AS percent_off, id * 8 + unnest(range(1 + skewed('lines', id, 6))) AS n
  FROM orders
), drawn AS (
  SELECT lines.*, below('product', n, total) AS slot
  FROM lines JOIN (SELECT lot, sum(weight) AS total FROM demand GROUP BY lot) USING (lot)
), priced AS (
  -- Prices and costs were a few percent lower in each earlier year.
  SELECT n, order_id, picked.id AS product_id, percent_off,
         1 + skewed('quantity', n, CASE WHEN list_price < 30 THEN 6 ELSE 2 END) AS quantity,
         round(list_price * (1 - 0.04 * age), 2) AS price, round(unit_cost * (1 - 0.05 * age), 2) AS cost
  FROM drawn ASOF JOIN raffle(demand) AS picked ON drawn.lot = picked.lot AND slot >= first_slot
  QUALIFY row_number() OVER (PARTITION BY order_id, picked.id ORDER BY n) = 1
)
SELECT row_number() OVER (ORDER BY n), order_id, product_id, quantity, price,
       round(quantity * price * percent_off * 0.01, 2), cost
FROM priced ORDER BY n;
