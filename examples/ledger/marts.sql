-- The two daily marts. Both count posted events alone, on the day that they were posted.

-- Every account has a row for every day, whether or not anything moved.
CREATE TABLE daily_balances (
  account_id INTEGER, day DATE, opening_cents BIGINT NOT NULL, money_in_cents BIGINT NOT NULL,
  money_out_cents BIGINT NOT NULL, closing_cents BIGINT NOT NULL, PRIMARY KEY (account_id, day));
INSERT INTO daily_balances
WITH moved AS (
  SELECT account_id, posted_on, sum(greatest(amount_cents, 0)) AS money_in, sum(greatest(-amount_cents, 0)) AS money_out
  FROM events WHERE status = 'posted'
  GROUP BY account_id, posted_on
), running AS (
  SELECT accounts.id, day, coalesce(money_in, 0) AS money_in, coalesce(money_out, 0) AS money_out,
         brought_forward_cents + sum(coalesce(money_in - money_out, 0)) OVER (PARTITION BY accounts.id ORDER BY day) AS closing
  FROM accounts
  CROSS JOIN days_between(first_day(), last_day())
  LEFT JOIN moved ON account_id = accounts.id AND posted_on = day
)
SELECT id, day, closing - money_in + money_out, money_in, money_out, closing
FROM running ORDER BY day, id;

-- A refund counts on its own day, not its purchase's, so a day's net spend can be negative.
CREATE TABLE daily_card_spend (
  card_id INTEGER, day DATE, category VARCHAR, purchases INTEGER NOT NULL, spent_cents BIGINT NOT NULL,
  refunded_cents BIGINT NOT NULL, PRIMARY KEY (card_id, day, category));
INSERT INTO daily_card_spend
SELECT card_id, posted_on, coalesce(category, 'Uncategorised') AS heading,
       count(*) FILTER (WHERE kind = 'purchase'),
       coalesce(sum(-amount_cents) FILTER (WHERE kind = 'purchase'), 0),
       coalesce(sum(amount_cents) FILTER (WHERE kind = 'refund'), 0)
FROM events JOIN merchants ON merchants.id = merchant_id
WHERE status = 'posted'
GROUP BY card_id, posted_on, heading
ORDER BY posted_on, card_id, heading;
