-- A made-up gym chain: clubs, plans, members, visits, trainers, class sessions and payments.

CREATE TABLE clubs AS SELECT i::INT AS id,
  ['Riverside', 'Old Town', 'Northgate', 'Harbor Point',
   'Maple Park', 'Union Square', 'Lakeview', 'Westfield'][i] AS name,
  ['Portland', 'Portland', 'Seattle', 'Seattle', 'Boise', 'Seattle', 'Spokane', 'Boise'][i] AS city,
  ['Dana Cole', 'Raj Mehta', 'Eva Lund', 'Tom Reyes', 'Kim Soto', 'Al Brandt', 'Jo Pike', 'Lee Wong'][i] AS manager,
  8000 + 50 * r(i, 'area', 400) AS floor_sqft, i IN (1, 4, 7) AS has_pool
FROM range(1, 9) t(i);
CREATE TABLE plans AS SELECT i::INT AS id, ['Basic', 'Plus', 'Premium', 'Student', 'Family'][i] AS name,
  [29, 49, 79, 19, 109][i] AS monthly_fee FROM range(1, 6) t(i);
CREATE TABLE members AS SELECT * EXCLUDE (gone), gone AS cancelled_on,
  if(gone IS NOT NULL, 'cancelled', if(r(id, 'frozen', 10) = 0, 'frozen', 'active')) AS status,
  if(gone IS NOT NULL, pick(id, 'why', ['price', 'price', 'moved', 'injury', 'not using']), NULL) AS cancel_reason
FROM (SELECT i::INT AS id,
  ['Ava', 'Ben', 'Cara', 'Dev', 'Elena', 'Finn', 'Gina', 'Hugo', 'Iris', 'Jon', 'Kate', 'Liam', 'Mia', 'Noah', 'Omar',
   'Pia', 'Quinn', 'Rosa', 'Sam', 'Tara'][1 + i % 20] || ' ' ||
  ['Adams', 'Baker', 'Chen', 'Diaz', 'Evans', 'Fox', 'Gupta', 'Hill', 'Ito', 'Jones', 'Khan', 'Lopez', 'Moore', 'Novak',
   'Ortiz', 'Patel', 'Reed', 'Silva', 'Tran', 'Usher', 'Vance'][1 + i % 21] AS name,
  1 + r(i, 'club', 8) AS home_club_id, pick(i, 'plan', [1, 1, 1, 2, 2, 3, 3, 4, 5]) AS plan_id,
  pick(i, 'sex', ['female', 'male']) AS gender, 18 + r(i, 'age', 55) AS age,
  pick(i, 'source', ['walk-in', 'referral', 'website', 'website', 'instagram', 'corporate']) AS lead_source,
  day_from(i, 'join', DATE '2024-01-01') AS joined_on,
  if(r(i, 'quit', 10) < 5, if_past(joined_on + 30 + r(i, 'stay', 450)), NULL) AS gone
  FROM range(1, 421) t(i));
CREATE TABLE visits AS SELECT i::INT AS id, m.id AS member_id,
  if(r(i, 'away', 5) = 0, 1 + r(i, 'at', 8), home_club_id) AS club_id,
  joined_on + r(i, 'day', coalesce(cancelled_on, DATE '2026-06-15') - joined_on)
    + to_minutes(330 + r(i, 'clock', 960)) AS checked_in_at,
  20 + r(i, 'mins', 100) AS duration_minutes, r(i, 'guest', 12) = 0 AS brought_guest
FROM range(1, 5001) t(i) JOIN members m ON m.id = 1 + r(i, 'who', 408)
WHERE r(i, 'keep', 200) < coalesce(cancelled_on, DATE '2026-06-15') - joined_on ORDER BY i;
CREATE TABLE trainers AS SELECT i::INT AS id,
  ['Marco Bell', 'Nina Frost', 'Owen Hart', 'Priya Nair', 'Zoe Marsh', 'Carl Dunn', 'Lucy Grant', 'Theo Wells',
   'Yuki Mori', 'Bree Olsen', 'Ivan Petrov', 'Wendy Shaw'][i] AS name,
  pick(i, 'terms', ['full-time', 'part-time', 'freelance']) AS employment_type, 25 + r(i, 'rate', 40) AS hourly_rate,
  DATE '2024-01-01' + r(i, 'hired', 400) AS hired_on
FROM range(1, 13) t(i);
CREATE TABLE class_sessions AS SELECT i::INT AS id, 1 + r(i, 'room', 8) AS club_id, c.id AS trainer_id,
  pick(i, 'kind', ['yoga', 'yoga', 'spin', 'spin', 'HIIT', 'pilates', 'boxing', 'zumba']) AS class_type,
  day_from(i, 'on', hired_on) + to_hours(pick(i, 'hour', [6, 7, 9, 12, 17, 18, 19])) AS starts_at,
  if(r(i, 'off', 14) = 0, 'cancelled', 'held') AS status, pick(i, 'cap', [12, 16, 20, 30]) AS capacity,
  capacity - r(i, 'free', 9) AS booked, if(status = 'held', booked - r(i, 'miss', 4), 0) AS attended,
  if(status = 'held', (25 + r(i, 'stars', 26)) / 10, NULL) AS rating
FROM range(1, 3001) t(i) JOIN trainers c ON c.id = 1 + r(i, 'coach', 12) ORDER BY i;
CREATE TABLE payments AS SELECT i::INT AS id, m.id AS member_id,
  joined_on + r(i, 'paid', coalesce(cancelled_on, DATE '2026-06-15') - joined_on) AS paid_on,
  pick(i, 'for', ['dues', 'dues', 'dues', 'personal training', 'merchandise', 'locker rental']) AS category,
  if(category = 'dues', monthly_fee, (800 + r(i, 'amount', 12000)) / 100)::DECIMAL(9, 2) AS amount,
  pick(i, 'how', ['card', 'card', 'direct debit', 'direct debit', 'cash']) AS method,
  CASE r(i, 'ok', 18) WHEN 0 THEN 'failed' WHEN 1 THEN 'refunded' ELSE 'paid' END AS status
FROM range(1, 5001) t(i) JOIN members m ON m.id = 1 + r(i, 'payer', 420) JOIN plans p ON p.id = plan_id
WHERE r(i, 'bill', 300) < coalesce(cancelled_on, DATE '2026-06-15') - joined_on ORDER BY i;
