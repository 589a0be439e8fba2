-- Accounts, what they subscribe to, and their invoices. There is one account for every twenty events.

CREATE TEMP MACRO first_day() AS DATE '2024-01-01';
CREATE TEMP MACRO last_day() AS DATE '2026-06-16';
CREATE TEMP MACRO account_count() AS greatest(12, size() // 20);
CREATE TEMP MACRO if_past(day) AS CASE WHEN day::DATE <= last_day() THEN day END;

-- The first 900 have names of their own; after that, a number tells them apart.
CREATE TEMP MACRO company(n) AS [
  'Alder', 'Basalt', 'Cobalt', 'Dunlin', 'Ember', 'Fjord', 'Garnet', 'Harbour', 'Indigo', 'Juniper', 'Kestrel', 'Larch',
  'Meridian', 'Nimbus', 'Obsidian', 'Pipit', 'Quarry', 'Rowan', 'Saffron', 'Tundra', 'Umber', 'Vesper', 'Willow',
  'Yarrow', 'Zephyr', 'Brême', 'O''Dell', 'Søndergaard', 'Marlow', 'Tamarind'
][1 + n % 30] || ' ' || [
  'Labs', 'Freight', 'Studios', 'Partners', 'Robotics', 'Foods', 'Textiles', 'Dynamics', 'Works', 'Optics', 'Marine',
  'Press', 'Instruments', 'Ventures', 'Logistics', 'Ceramics', 'Aviation', 'Breweries', 'Networks', 'Outfitters',
  'Timber', 'Minerals', 'Pictures', 'Motors', 'Orchards', 'Surveys', 'Toys', 'Audio', 'Glass', '& Sons'
][1 + (n // 30 + n * 7) % 30] || CASE WHEN n > 900 THEN ' ' || (1 + (n - 1) // 900) ELSE '' END;

CREATE TABLE plans (id INTEGER PRIMARY KEY, name VARCHAR NOT NULL, kind VARCHAR NOT NULL, seat_price_cents INTEGER NOT NULL);
INSERT INTO plans VALUES
  (1, 'Starter', 'base', 900), (2, 'Team', 'base', 1900), (3, 'Business', 'base', 3900), (4, 'Enterprise', 'base', 7900),
  (5, 'Insights', 'add_on', 500);

-- Signups quicken over time. The first two accounts, which have documents of their own, always pay and are never deleted.
CREATE TEMP TABLE signups AS
SELECT range AS id,
       first_day() + floor(sqrt(0.1 + 0.9 * (range - chance('signup', range)) / account_count()) * 1313 - 415)::INTEGER AS day,
       one_of('country', range, ['United States', 'United States', 'United States', 'Canada', 'Germany', 'Germany', 'France', 'Spain']) AS country,
       one_of('channel', range, ['organic', 'organic', 'organic', 'ads', 'ads', 'referral', 'partner']) AS channel,
       range <= 2 OR chance('pays', range) < CASE channel WHEN 'ads' THEN 0.3 WHEN 'organic' THEN 0.45 ELSE 0.6 END AS pays
FROM range(1, account_count() + 1);

CREATE TABLE accounts (
  id INTEGER PRIMARY KEY, name VARCHAR NOT NULL, country VARCHAR NOT NULL, industry VARCHAR, channel VARCHAR NOT NULL,
  signed_up_at TIMESTAMP NOT NULL, deleted_at TIMESTAMP);
INSERT INTO accounts
SELECT id, company(id), country,
       one_of('industry', id, ['Software', 'Software', 'Retail', 'Finance', 'Education', 'Healthcare', NULL]), channel,
       day + to_seconds(heaped('signup second', id, 86400)) AS signed_up_at,
       CASE WHEN id % 25 = 7 THEN least(signed_up_at + to_days(1 + below('deleted', id, 60)), last_day() + TIME '23:59:59') END
FROM signups ORDER BY id;

-- A paying account goes through up to eight terms. After each it changes plan or seats, pauses, or leaves for good.
CREATE TEMP TABLE terms AS
WITH drawn AS (
  SELECT id AS account_id, day, range AS term, id * 8 + range AS n,
         CASE WHEN range = 7 THEN 2000 ELSE 25 + heaped('term', n, 330) END AS days,
         CASE WHEN range = 0 THEN 1 + skewed('trial', id, 60) WHEN chance('pause', n) < 0.1 THEN 35 + below('gap', n, 90) ELSE 0 END AS gap,
         id > 2 AND chance('leaves', n) < 0.2 AS leaves,
         CASE WHEN range = 0 THEN skewed('plan', id, 4) ELSE one_of('move', n, [-1, 0, 0, 0, 0, 1]) END AS plan_move,
         CASE WHEN range = 0 THEN 3 + skewed('seats', id, 25) ELSE one_of('hires', n, [-3, -1, 1, 2, 3, 5]) END AS seat_move
  FROM signups, range(8) WHERE pays
), chained AS (
  SELECT account_id, term, n, gap, days,
         day + (sum(gap + days) OVER so_far - days)::INTEGER AS valid_from,
         sum(leaves::INTEGER) OVER so_far - leaves::INTEGER AS left_before,
         least(4, greatest(1, 1 + sum(plan_move) OVER so_far)) AS plan_id,
         greatest(1, sum(seat_move) OVER so_far) AS seats
  FROM drawn WINDOW so_far AS (PARTITION BY account_id ORDER BY term)
)
SELECT *, if_past(valid_from + days::INTEGER) AS valid_to FROM chained WHERE left_before = 0 AND valid_from <= last_day();

-- The add-on runs beside a base plan, so an account may have two rows in force.
CREATE TABLE subscriptions (
  id INTEGER PRIMARY KEY, account_id INTEGER NOT NULL, plan_id INTEGER NOT NULL, seats INTEGER NOT NULL,
  mrr_cents INTEGER NOT NULL, origin VARCHAR NOT NULL, valid_from DATE NOT NULL, valid_to DATE);
INSERT INTO subscriptions
SELECT row_number() OVER (ORDER BY n, plans.id), account_id, plans.id, seats, seats * seat_price_cents,
       CASE WHEN term = 0 THEN 'first_purchase' WHEN gap > 0 THEN 'reactivation' ELSE 'amendment' END, valid_from, valid_to
FROM (SELECT *, unnest(CASE WHEN chance('add-on', n) < 0.15 THEN [plan_id, 5] ELSE [plan_id] END) AS bought FROM terms)
JOIN plans ON plans.id = bought
ORDER BY n, plans.id;

-- Quoted on working days only, so that a weekend's invoices take Friday's rate.
CREATE TABLE exchange_rates (currency VARCHAR, quoted_on DATE, usd_rate DECIMAL(8,4) NOT NULL, PRIMARY KEY (currency, quoted_on));
INSERT INTO exchange_rates
SELECT 'EUR', day, (10900 + sum(below('rate', id, 81) - 40) OVER (ORDER BY id)) * 0.0001
FROM days_between(first_day(), last_day()) WHERE isodow(day) <= 5 ORDER BY day;

-- One for each month of a term, in advance. Europe has a price list of its own, in euros.
CREATE TABLE invoices (
  id INTEGER PRIMARY KEY, account_id INTEGER NOT NULL, issued_on DATE NOT NULL, currency VARCHAR NOT NULL,
  amount_cents INTEGER NOT NULL, status VARCHAR NOT NULL, paid_on DATE);
INSERT INTO invoices
WITH monthly AS (
  SELECT account_id, valid_from, valid_to, mrr_cents, first_id,
         unnest(range(1 + date_diff('month', valid_from, coalesce(valid_to, last_day())))) AS month
  FROM (SELECT account_id, valid_from, valid_to, sum(mrr_cents) AS mrr_cents, min(id) AS first_id FROM subscriptions GROUP BY ALL)
), issued AS (
  SELECT first_id * 32 + month AS n, account_id, (valid_from + to_months(month))::DATE AS issued_on, mrr_cents,
         country IN ('Germany', 'France', 'Spain') AS in_euros, chance('fate', n) AS fate,
         CASE WHEN fate >= 0.05 THEN if_past(issued_on + skewed('payment', n, 25)::INTEGER) END AS paid_on
  FROM monthly JOIN accounts ON accounts.id = account_id
  WHERE issued_on < coalesce(valid_to, last_day() + 1)
)
SELECT row_number() OVER (ORDER BY issued_on, n), account_id, issued_on, CASE WHEN in_euros THEN 'EUR' ELSE 'USD' END,
       CASE WHEN in_euros THEN mrr_cents * 95 // 100 ELSE mrr_cents END,
       CASE WHEN fate < 0.02 THEN 'void' WHEN paid_on IS NULL THEN 'open' ELSE 'paid' END, paid_on
FROM issued ORDER BY issued_on, n;
