-- A made-up software company: accounts, plans, subscriptions, invoices, support agents and tickets.

CREATE TABLE accounts AS SELECT i::INT AS id,
  ['Acme', 'Borealis', 'Cobalt', 'Dynamo', 'Ember', 'Fjord', 'Globex', 'Helix', 'Indigo', 'Jasper', 'Kestrel', 'Lumen',
   'Mosaic', 'Nimbus', 'Orbit', 'Pylon', 'Quartz', 'Rialto', 'Sable', 'Tundra', 'Umbra', 'Vertex', 'Zephyr'][1 + i % 23]
  || ' ' || ['Labs', 'Group', 'Systems', 'Partners', 'Works', 'Digital', 'Holdings', 'Studio', 'Corp', 'Networks',
   'Ventures', 'Global', 'Dynamics'][1 + i % 13] AS name,
  pick(i, 'industry', ['Healthcare', 'Finance', 'Retail', 'Education', 'Manufacturing', 'Media']) AS industry,
  pick(i, 'country', ['United States', 'United States', 'United Kingdom', 'Germany', 'Canada', 'Australia']) AS country,
  pick(i, 'size', ['SMB', 'SMB', 'SMB', 'Mid-Market', 'Mid-Market', 'Strategic']) AS segment,
  pick(i, 'csm', ['Hannah Voss', 'Jamal Price', 'Keiko Sato', 'Luis Mora', 'Maeve Doyle']) AS account_manager,
  5 + r(i, 'staff', 2000) AS employees, day_from(i, 'signup', DATE '2024-01-01') AS signed_up_on
FROM range(1, 300) t(i);
CREATE TABLE plans AS SELECT i::INT AS id, ['Starter', 'Pro', 'Business', 'Enterprise'][i] AS name,
  [12, 25, 42, 70][i] AS seat_price FROM range(1, 5) t(i);
CREATE TABLE subscriptions AS SELECT a.id, a.id AS account_id, p.id AS plan_id, 3 + r(a.id, 'seats', 150) AS seats,
  pick(a.id, 'cycle', ['monthly', 'monthly', 'annual']) AS billing_cycle,
  (seats * seat_price * (100 - r(a.id, 'deal', 20)) / 100)::DECIMAL(9, 2) AS mrr, signed_up_on AS started_on,
  if(r(a.id, 'quit', 10) < 5, if_past(started_on + 40 + r(a.id, 'life', 480)), NULL) AS ended_on,
  if(ended_on IS NULL, 'active', 'churned') AS status,
  if(ended_on IS NULL, NULL,
    pick(a.id, 'why', ['price', 'competitor', 'missing features', 'low usage'])) AS churn_reason
FROM accounts a JOIN plans p ON p.id = pick(a.id, 'plan', [1, 1, 2, 2, 2, 3, 3, 4]) ORDER BY a.id;
CREATE TABLE invoices AS SELECT * EXCLUDE (voided),
  if(voided, 'void', if(paid_on IS NULL, 'open', 'paid')) AS status
FROM (SELECT s.id * 100 + k::INT AS id, 'INV-' || (s.id * 100 + k) AS number, s.id AS subscription_id,
  (started_on + to_months(k::INT))::DATE AS issued_on, issued_on + 30 AS due_on,
  mrr * if(billing_cycle = 'annual', 12, 1) AS amount, r(number, 'void', 40) = 0 AS voided,
  if(voided OR r(number, 'bad', 30) = 0, NULL, if_past(issued_on + r(number, 'wait', 45))) AS paid_on,
  pick(s.id, 'how', ['card', 'card', 'ACH', 'wire']) AS payment_method
  FROM subscriptions s, range(30) t(k)
  WHERE issued_on < coalesce(ended_on, DATE '2026-06-15') AND (billing_cycle = 'monthly' OR k % 12 = 0) ORDER BY 1);
CREATE TABLE agents AS SELECT i::INT AS id,
  ['Nora Quist', 'Oscar Lind', 'Petra Kral', 'Ravi Shah', 'Sofia Marin', 'Tobias Eck', 'Uma Rao', 'Vic Tan'][i] AS name,
  ['Frontline', 'Technical', 'Escalations'][1 + i % 3] AS team FROM range(1, 9) t(i);
CREATE TABLE tickets AS SELECT i::INT AS id, account_id, 1 + r(i, 'agent', 8) AS agent_id,
  started_on + r(i, 'day', coalesce(ended_on, DATE '2026-06-15') - started_on)
    + to_minutes(r(i, 'clock', 1440)) AS created_at,
  if(r(i, 'stuck', 25) = 0, NULL, if_past(created_at + to_hours(5 + r(i, 'fix', 120)))) AS resolved_at,
  if(resolved_at IS NULL, 'open', 'resolved') AS status,
  pick(i, 'priority', ['low', 'low', 'normal', 'normal', 'normal', 'high', 'high', 'urgent']) AS priority,
  pick(i, 'topic', ['bug', 'bug', 'billing', 'how-to', 'how-to', 'feature request', 'login']) AS category,
  pick(i, 'via', ['email', 'email', 'chat', 'chat', 'phone']) AS channel,
  2 + r(i, 'reply', 290) AS first_response_minutes,
  if(resolved_at IS NULL, NULL, pick(i, 'csat', [1, 2, 3, 4, 4, 5, 5, 5, NULL, NULL])) AS csat,
  r(i, 'up', 9) = 0 AS escalated
FROM range(1, 4001) t(i) JOIN subscriptions s ON s.id = 1 + r(i, 'who', 290)
WHERE r(i, 'keep', 400) < coalesce(ended_on, DATE '2026-06-15') - started_on ORDER BY i;
