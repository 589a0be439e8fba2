-- A card issuer's raw ledger in euros and pounds: size() card purchases, and the other events that go with them.

CREATE TEMP MACRO first_day() AS DATE '2025-11-01';
CREATE TEMP MACRO last_day() AS DATE '2026-05-11';

CREATE TABLE holders (id INTEGER PRIMARY KEY, name VARCHAR NOT NULL, email VARCHAR NOT NULL, country VARCHAR NOT NULL, plan VARCHAR NOT NULL);
INSERT INTO holders
SELECT range, person(range), email_of(person(range), range),
       ['United Kingdom', 'Ireland', 'United Kingdom', 'Portugal', 'Netherlands'][range % 5 + 1],
       one_of('plan', range, ['basic', 'basic', 'basic', 'plus', 'plus', 'metal'])
FROM range(1, 1 + greatest(12, size() // 200));

-- Every holder has a current account. Some have savings beside it, and some a travel account in the other currency.
CREATE TABLE accounts (
  id INTEGER PRIMARY KEY, number VARCHAR NOT NULL, holder_id INTEGER NOT NULL, product VARCHAR NOT NULL,
  currency VARCHAR NOT NULL, opened_on DATE NOT NULL, brought_forward_cents BIGINT NOT NULL);
INSERT INTO accounts
SELECT holders.id * 10 + place AS n, printf('AC-%05d', n), holders.id, product,
       CASE WHEN (country = 'United Kingdom') <> (product = 'travel') THEN 'GBP' ELSE 'EUR' END,
       first_day() - (30 + below('opened', holders.id, 1500) - 10 * place)::INTEGER,
       60000 + skewed('brought forward', n, CASE WHEN product = 'savings' THEN 4000000 ELSE 600000 END)
FROM holders, (VALUES (1, 'current', 1), (2, 'savings', 2), (3, 'travel', 3)) AS t(place, product, one_in)
WHERE holders.id % one_in = 0
ORDER BY n;

-- Every eleventh holder has gone quiet: their accounts have a balance and cards, and no events.
CREATE TEMP TABLE live_accounts AS FROM accounts WHERE holder_id % 11 <> 0;

CREATE TABLE cards (id INTEGER PRIMARY KEY, account_id INTEGER NOT NULL, last_four VARCHAR NOT NULL, form VARCHAR NOT NULL, frozen BOOLEAN NOT NULL);
INSERT INTO cards
SELECT id * 10 + range AS n, id, printf('%04d', below('last four', n, 10000)),
       CASE WHEN range = 1 THEN 'physical' ELSE 'virtual' END, range > 1 AND chance('frozen', n) < 0.2
FROM accounts, range(1, 4)
WHERE product <> 'savings' AND range <= [1, 2, 1, 3][holder_id % 4 + 1]
ORDER BY n;

-- A purchase is at least `least_cents`, and at most `spread_cents` more. `returns` of every hundred are refunded.
CREATE TEMP TABLE traders AS
SELECT *, 0 AS lot FROM (VALUES
  (1, 'Greenacre Market', 'Groceries', 400, 14000, 1, 60), (2, 'O''Malley''s Grocer', 'Groceries', 250, 6000, 1, 28),
  (3, 'Padaria São Bento', 'Groceries', 150, 1800, 0, 18), (4, 'Café Mirabelle', 'Dining', 280, 2200, 0, 40),
  (5, 'The Crooked Ladle', 'Dining', 1500, 12000, 1, 18), (6, 'Noodle Döner Express', 'Dining', 700, 2500, 2, 20),
  (7, 'Citylink Transit', 'Transport', 180, 900, 0, 44), (8, 'Kestrel Cabs', 'Transport', 700, 4500, 3, 12),
  (9, 'Northway Fuel', 'Transport', 2500, 7000, 0, 12), (10, 'Skylark Air', 'Travel', 4900, 60000, 12, 3),
  (11, 'Hôtel des Marées', 'Travel', 8000, 70000, 10, 2), (12, 'Thread & Thimble', 'Clothing', 1500, 16000, 28, 12),
  (13, 'Sole Trader', 'Clothing', 3500, 14000, 24, 5), (14, 'Circuit Corner', 'Electronics', 900, 70000, 14, 4),
  (15, 'Reelhouse Cinema', 'Entertainment', 900, 3500, 2, 8), (16, 'Pagebound Books', 'Entertainment', 700, 5000, 5, 7),
  (17, 'Wellspring Pharmacy', 'Health', 300, 5000, 1, 11), (18, 'Brightgrid Energy', 'Utilities', 4500, 16000, 1, 5),
  (19, 'PAY*STALL 0417', NULL, 300, 5000, 2, 9), (20, 'WEBPAY 88213', NULL, 500, 12000, 10, 6)
) AS t(id, name, category, least_cents, spread_cents, returns, weight);

CREATE TABLE merchants (id INTEGER PRIMARY KEY, name VARCHAR NOT NULL, category VARCHAR);
INSERT INTO merchants SELECT id, name, category FROM traders ORDER BY id;

CREATE TEMP TABLE days AS
SELECT id, day, 0 AS lot,
       [8, 8, 9, 10, 13, 15, 9][isodow(day)] * (90 + below('day', id, 20))
         * CASE WHEN month(day) = 12 AND day(day) < 25 THEN 14 WHEN month(day) = 1 THEN 8 ELSE 10 END AS weight
FROM days_between(first_day(), last_day());

CREATE TEMP TABLE wallets AS
SELECT cards.id, account_id, 0 AS lot,
       (4 + skewed('habit', account_id, 20)) * CASE WHEN product = 'current' AND form = 'physical' THEN 4 ELSE 1 END AS weight
FROM cards JOIN live_accounts ON live_accounts.id = account_id;

-- Events before they are numbered. `n` tells apart those of one kind, and `lag` is the days until one is posted.
CREATE TEMP TABLE drafts (
  kind VARCHAR, n BIGINT, account_id INTEGER, amount_cents BIGINT, occurred_at TIMESTAMP, lag INTEGER DEFAULT 0,
  void BOOLEAN DEFAULT false, card_id INTEGER, merchant_id INTEGER);

INSERT INTO drafts BY NAME
WITH drawn AS (
  SELECT range AS n, below('day slot', n, (SELECT sum(weight) FROM days)) AS day_slot,
         below('card', n, (SELECT sum(weight) FROM wallets)) AS card_slot,
         below('merchant', n, (SELECT sum(weight) FROM traders)) AS merchant_slot
  FROM range(size())
)
SELECT 'purchase' AS kind, n, account_id, -(least_cents + skewed('amount', n, spread_cents)) AS amount_cents,
       day + to_seconds(21600 + heaped('second', n, 64800)) AS occurred_at, one_of('lag', n, [0, 1, 1, 1, 2, 2, 3, 5]) AS lag,
       chance('void', n) < 0.02 AS void, card.id AS card_id, merchant.id AS merchant_id
FROM drawn
ASOF JOIN raffle(days) AS calendar ON day_slot >= calendar.first_slot
ASOF JOIN raffle(wallets) AS card ON card_slot >= card.first_slot
ASOF JOIN raffle(traders) AS merchant ON merchant_slot >= merchant.first_slot;

-- A purchase is refunded whole, in part, or in two parts; never for more than was paid. A refund's `n` is twice its
-- purchase's, plus one for a second part.
INSERT INTO drafts BY NAME
WITH refunded AS (
  SELECT drafts.*, one_of('refund', n, [[100], [100], [50], [30], [40, 25]]) AS percents
  FROM drafts JOIN traders ON traders.id = merchant_id
  WHERE NOT void AND below('returned', n, 100) < returns
)
SELECT 'refund' AS kind, n * 2 + range AS n, account_id, -amount_cents * percents[range + 1] // 100 AS amount_cents,
       occurred_at + to_days((lag + 1 + 7 * range + skewed('kept', refunded.n, 28))::INTEGER) AS occurred_at, 2 AS lag,
       card_id, merchant_id
FROM refunded, range(2)
WHERE range < len(percents);

-- Pay is a little more than the holder spends, so that balances drift and few are overdrawn.
CREATE TEMP TABLE months AS
SELECT live_accounts.*, live_accounts.id * 10 + range AS n, first_day() + to_months(range::INTEGER) AS month,
       coalesce(spent, 0) // 6000 * 1000 AS monthly_spend
FROM live_accounts
LEFT JOIN (SELECT account_id AS id, -sum(amount_cents) AS spent FROM drafts GROUP BY ALL) USING (id), range(7);

INSERT INTO drafts BY NAME
SELECT 'deposit' AS kind, n, id AS account_id, monthly_spend + CASE WHEN product = 'current' THEN 25000 ELSE 2000 END AS amount_cents,
       month + to_days(one_of('payday', id, [0, 0, 14, 24])) + INTERVAL 6 HOUR AS occurred_at
FROM months WHERE product <> 'savings'
UNION ALL
SELECT 'withdrawal', n, id, -2000 * (1 + skewed('cash', n, 10)), month + to_seconds(below('cash time', n, 28 * 86400))
FROM months WHERE product = 'current' AND chance('withdraws', n) < 0.6
UNION ALL
SELECT 'fee', n, months.id, CASE plan WHEN 'plus' THEN -399 ELSE -1299 END, month + INTERVAL 2 HOUR
FROM months JOIN holders ON holders.id = holder_id WHERE product = 'current' AND plan <> 'basic';

-- A transfer is two events with one `n`, between a holder's current and savings accounts, mostly into savings.
INSERT INTO drafts BY NAME
WITH transfers AS (
  SELECT n, id AS savings, id - 1 AS current, chance('direction', n) < 0.8 AS saves, 2500 * (1 + skewed('saved', n, 16)) AS cents,
         month + to_seconds(below('transfer time', n, 28 * 86400)) AS occurred_at, chance('recalled', n) < 0.04 AS void
  FROM months WHERE product = 'savings'
)
SELECT kind, n, CASE WHEN saves = (sign > 0) THEN savings ELSE current END AS account_id, sign * cents AS amount_cents, occurred_at, void
FROM transfers, (VALUES ('transfer_out', -1), ('transfer_in', 1)) AS legs(kind, sign);

CREATE TABLE events (
  id INTEGER PRIMARY KEY, account_id INTEGER NOT NULL, kind VARCHAR NOT NULL, status VARCHAR NOT NULL,
  amount_cents BIGINT NOT NULL, occurred_at TIMESTAMP NOT NULL, posted_on DATE, card_id INTEGER, merchant_id INTEGER,
  refund_of INTEGER, transfer_reference VARCHAR);
INSERT INTO events
WITH numbered AS (
  SELECT *, row_number() OVER (ORDER BY occurred_at, kind, n) AS id,
         CASE WHEN void THEN 'void' WHEN occurred_at::DATE + lag > last_day() THEN 'pending' ELSE 'posted' END AS status
  FROM drafts WHERE occurred_at::DATE <= last_day()
), purchases AS (
  SELECT id AS purchase_id, n AS purchase_n FROM numbered WHERE kind = 'purchase'
)
SELECT id, account_id, kind, status, amount_cents, occurred_at, CASE WHEN status = 'posted' THEN occurred_at::DATE + lag END,
       card_id, merchant_id, purchase_id, CASE WHEN kind LIKE 'transfer%' THEN 'TR-' || n END
FROM numbered LEFT JOIN purchases ON purchase_n = CASE WHEN kind = 'refund' THEN n // 2 END
ORDER BY id;
