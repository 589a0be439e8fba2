-- A subscription software product: accounts, their users, subscriptions, invoices and product events.
CREATE TABLE accounts AS
SELECT i + 1 AS account_id,
  ['Blue', 'Clear', 'North', 'Iron', 'Swift', 'Oak', 'Sun', 'Red', 'Star', 'Moon', 'Silver'][1 + i % 11] ||
  ['field', 'wave', 'stone', 'bridge', 'path'][1 + i // 11 % 5] || [' Labs', ' Group', ' Ltd', ' Inc'][1 + i // 55]
  AS account_name, pick(i, 'i', ['Retail', 'Finance', 'Healthcare', 'Education', 'Media']) AS industry,
  pick(i, 'c', ['United States', 'United States', 'Canada', 'Germany', 'Australia']) AS country,
  DATE '2025-06-01' + r(i, 'd', 375) AS signup_date FROM range(220) t(i);
CREATE TABLE users AS
SELECT i + 1 AS user_id, account_id, person(i) AS full_name, pick(i, 'r', ['admin', 'member', 'member', 'viewer'])
  AS role, signup_date + r(i, 'd', 4) AS created_at
FROM range(460) t(i) JOIN accounts ON account_id = 1 + if(i < 220, i, r(i, 'a', 220)) ORDER BY i;
CREATE TABLE subscriptions AS
SELECT 500 + k AS subscription_id, k AS account_id, ['Starter', 'Pro', 'Enterprise'][p] AS plan,
  3 + r(k, 's', 70) AS seats, (seats * [9, 19.5, 42][p])::DECIMAL(8, 2) AS mrr, signup_date AS start_date,
  if(r(k, 'x', 3) = 0 AND stop < DATE '2026-06-15', stop, NULL) AS cancelled_at,
  if(cancelled_at IS NULL, 'active', 'cancelled') AS status
FROM (SELECT account_id AS k, signup_date, pick(k, 'p', [1, 1, 2, 2, 3]) AS p, signup_date + 25 + r(k, 'e', 180) AS stop
  FROM accounts);
CREATE TABLE invoices AS
SELECT row_number() OVER (ORDER BY day, subscription_id) AS invoice_id, subscription_id, day AS invoice_date,
  mrr AS amount, CASE r(subscription_id * 20 + m, 's', 20) WHEN 0 THEN 'failed' WHEN 1 THEN 'open' ELSE 'paid' END
  AS status
FROM (SELECT *, (start_date + to_months(m::INTEGER))::DATE AS day FROM subscriptions, range(13) t(m))
WHERE day <= coalesce(cancelled_at, DATE '2026-06-14') ORDER BY 1;
CREATE TABLE events AS
SELECT i + 1 AS event_id, user_id,
  pick(i, 'e', ['login', 'login', 'login', 'report_created', 'export', 'invite_sent']) AS event_type,
  created_at::TIMESTAMP + to_minutes(r(i, 't', 1440 * (coalesce(cancelled_at, DATE '2026-06-15') - created_at)))
  AS occurred_at
FROM range(1500) t(i) JOIN users ON user_id = 1 + r(i, 'u', 460) JOIN subscriptions USING (account_id) ORDER BY i;
