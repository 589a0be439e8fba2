-- A made-up charity: supporters, campaigns, programmes, donations, grants and volunteer shifts.

CREATE TABLE programmes AS SELECT i::INT AS id,
  ['Food Banks', 'Youth Mentoring', 'Night Shelter', 'Elder Care', 'Debt Advice'][i] AS name,
  resident(495 + i) AS director FROM range(1, 6) t(i);
CREATE TABLE campaigns AS SELECT i::INT AS id,
  ['Warm Homes', 'Full Plates', 'Bright Futures', 'Safe Tonight', 'Good Neighbours', 'Fresh Start', 'Big Sleepout',
   'School Holidays', 'Open Doors', 'Helping Hands'][i] AS name, [4, 1, 2, 3, 4, 5, 3, 1, 3, 2][i] AS programme_id,
  DATE '2024-01-01' + 85 * (i - 1)::INT AS launched_on, 30000 + 5000 * r(i, 'goal', 12) AS target,
  3000 + 100 * r(i, 'cost', 110) AS cost FROM range(1, 11) t(i);
CREATE TABLE supporters AS SELECT i::INT AS id,
  CASE WHEN i % 23 = 0 THEN split_part(resident(i), ' ', 2) || ' Trust'
    WHEN i % 23 = 1 THEN split_part(resident(i), ' ', 2) || ' Holdings' ELSE resident(i) END AS name,
  CASE i % 23 WHEN 0 THEN 'trust' WHEN 1 THEN 'company' ELSE 'individual' END AS supporter_type,
  lower(replace(name, ' ', '.')) || '@example.org' AS email,
  pick(i, 'home', ['London', 'London', 'Scotland', 'Wales', 'Midlands', 'Yorkshire']) AS region,
  r(i, 'opt', 4) > 0 AS email_opt_in, day_from(i, 'join', DATE '2024-01-01') AS joined_on
FROM range(1, 481) t(i);
CREATE TABLE donations AS SELECT i::INT AS id, s.id AS supporter_id, day_from(i, 'on', joined_on) AS donated_on,
  1 + greatest(0, least(9, (donated_on - DATE '2024-01-01') // 85) - r(i, 'appeal', 4)) AS campaign_id,
  ((500 + r(i, 'gbp', 12000)) * if(supporter_type = 'individual', 1, 14) / 100)::DECIMAL(9, 2) AS amount,
  pick(i, 'freq', ['one-off', 'one-off', 'recurring']) AS gift_type,
  pick(i, 'via', ['online', 'online', 'online', 'post', 'phone', 'event', 'street']) AS channel,
  pick(i, 'how', ['card', 'card', 'direct debit', 'PayPal', 'cheque', 'bank transfer']) AS payment_method,
  if(supporter_type = 'individual' AND r(i, 'aid', 5) < 3, amount / 4, 0)::DECIMAL(9, 2) AS gift_aid,
  CASE r(i, 'ok', 30) WHEN 0 THEN 'failed' WHEN 1 THEN 'refunded' ELSE 'received' END AS status,
  if(status = 'received' AND r(i, 'ta', 12) > 0, if_past(donated_on + r(i, 'thanks', 15)), NULL) AS thanked_on
FROM range(1, 5001) t(i) JOIN supporters s ON s.id = 1 + r(i, 'who', 455)
WHERE r(i, 'keep', 400) < DATE '2026-06-15' - joined_on ORDER BY i;
CREATE TABLE grants AS SELECT i::INT AS id, 1 + r(i, 'prog', 5) AS programme_id,
  pick(i, 'to', ['Hope Kitchen', 'Bridge House', 'Kids First', 'Silver Circle', 'Money Matters', 'The Pantry',
    'Harbour Project', 'Northern Roots']) AS partner, day_from(i, 'asked', DATE '2024-01-01') AS applied_on,
  500 + 10 * r(i, 'ask', 600) AS amount_requested, if_past(applied_on + 10 + r(i, 'wait', 80)) AS decided_on,
  if(decided_on IS NULL, 'pending', pick(i, 'yes', ['approved', 'approved', 'declined'])) AS status,
  if(status = 'approved', amount_requested * pick(i, 'part', [6, 8, 10, 10]) // 10, NULL) AS amount_awarded,
  if(status = 'approved', 10 + r(i, 'reach', 300), NULL) AS beneficiaries
FROM range(1, 181) t(i);
CREATE TABLE shifts AS SELECT i::INT AS id, s.id AS supporter_id, 1 + r(i, 'where', 5) AS programme_id,
  day_from(i, 'shift', joined_on) AS shift_date, (4 + r(i, 'hours', 13)) / 2 AS hours,
  pick(i, 'role', ['driver', 'kitchen', 'kitchen', 'admin', 'befriending']) AS role,
  if(r(i, 'came', 11) = 0, 'missed', 'worked') AS status
FROM range(1, 3001) t(i) JOIN supporters s ON s.id = 4 * (1 + r(i, 'helper', 120))
WHERE supporter_type = 'individual' AND r(i, 'stay', 400) < DATE '2026-06-15' - joined_on ORDER BY i;
