-- Who uses the product, size() events of theirs, and their support tickets.

-- An account is in use until its last term ends, or for a few weeks if it never pays.
CREATE TEMP TABLE lives AS
SELECT id AS account_id, day AS first_on, ended IS NOT NULL AS paid,
       least(last_day(), coalesce(ended, day + (3 + skewed('trial use', id, 70))::INTEGER)) AS last_on
FROM signups
LEFT JOIN (SELECT account_id AS id, max(coalesce(valid_to, last_day())) AS ended FROM terms GROUP BY ALL) USING (id);

CREATE TEMP TABLE members AS
WITH places AS (
  SELECT *, unnest(range(CASE WHEN paid THEN 2 + skewed('team', account_id, 7) ELSE 1 + skewed('team', account_id, 3) END)) AS place
  FROM lives
)
SELECT row_number() OVER (ORDER BY account_id, place) AS id, account_id, place, paid,
       first_on + CASE WHEN place = 0 THEN 0 ELSE skewed('invited', account_id * 10 + place, last_on - first_on + 1) END::INTEGER AS joined_on,
       last_on, place > 0 AND chance('removed', account_id * 10 + place) < 0.12 AS removed,
       CASE WHEN removed THEN joined_on + below('stay', account_id * 10 + place, last_on - joined_on + 1)::INTEGER ELSE last_on END AS until
FROM places;

CREATE TABLE users (
  id INTEGER PRIMARY KEY, account_id INTEGER NOT NULL, name VARCHAR NOT NULL, email VARCHAR NOT NULL,
  permission VARCHAR NOT NULL, joined_on DATE NOT NULL, deleted_at TIMESTAMP);
INSERT INTO users
SELECT id, account_id, person(id), email_of(person(id), id),
       CASE WHEN place = 0 THEN 'admin' ELSE one_of('permission', id, ['editor', 'editor', 'viewer']) END, joined_on,
       CASE WHEN removed THEN until + TIME '23:59:59' END
FROM members ORDER BY id;

CREATE TEMP TABLE habits AS
SELECT id, 0 AS lot, account_id, joined_on, until - joined_on + 1 AS days,
       (days + 20) * (1 + skewed('keenness', id, 6)) AS weight
FROM members;

-- Picks a user and a moment for each of `wanted` rows. Nothing happens before the account's signup.
CREATE TEMP MACRO moments(stream, wanted) AS TABLE
WITH drawn AS (
  SELECT range AS n, floor((range + chance(stream, range)) / wanted * (SELECT sum(weight) FROM habits))::BIGINT AS slot
  FROM range(wanted)
), timed AS (
  SELECT n, account_id, picked.id AS user_id,
         joined_on + below(stream || ' day', n, days)::INTEGER + to_seconds(heaped(stream || ' second', n, 86400)) AS moment
  FROM drawn ASOF JOIN raffle(habits) AS picked ON slot >= first_slot
)
SELECT row_number() OVER (ORDER BY greatest(moment, signed_up_at), n) AS id, account_id, user_id,
       greatest(moment, signed_up_at) AS happened_at
FROM timed JOIN accounts ON accounts.id = account_id;

CREATE TABLE events (
  id INTEGER PRIMARY KEY, account_id INTEGER NOT NULL, user_id INTEGER NOT NULL, occurred_at TIMESTAMP NOT NULL,
  action VARCHAR NOT NULL, platform VARCHAR NOT NULL);
INSERT INTO events
SELECT id, account_id, user_id, happened_at,
       one_of('action', id, ['login', 'login', 'login', 'edit', 'edit', 'edit', 'comment', 'comment', 'share', 'export']),
       one_of('platform', id, ['web', 'web', 'web', 'desktop', 'mobile'])
FROM moments('event', size()) ORDER BY id;

-- Most are resolved within a day or two, and a few take weeks.
CREATE TABLE tickets (
  id INTEGER PRIMARY KEY, account_id INTEGER NOT NULL, user_id INTEGER NOT NULL, priority VARCHAR NOT NULL,
  status VARCHAR NOT NULL, opened_at TIMESTAMP NOT NULL, resolved_at TIMESTAMP, satisfaction INTEGER);
INSERT INTO tickets
WITH worked AS (
  SELECT *, one_of('priority', id, ['low', 'low', 'normal', 'normal', 'normal', 'high', 'urgent']) AS priority,
         date_trunc('minute', happened_at) + to_minutes(1) AS opened_at,
         (10 + skewed('work', id, CASE priority WHEN 'urgent' THEN 600 WHEN 'high' THEN 2400 ELSE 7200 END))
           * CASE WHEN chance('stuck', id) < 0.06 THEN 8 ELSE 1 END AS minutes,
         CASE WHEN chance('forgotten', id) >= 0.03 THEN if_past(opened_at + to_minutes(minutes)) END AS resolved_at
  FROM moments('ticket', greatest(10, size() // 16))
)
SELECT id, account_id, user_id, priority, CASE WHEN resolved_at IS NULL THEN 'open' ELSE 'resolved' END, opened_at,
       resolved_at, CASE WHEN resolved_at IS NOT NULL AND chance('rated', id) < 0.4 THEN 5 - skewed('score', id, 5) END
FROM worked ORDER BY id;

CREATE TABLE tags (id INTEGER PRIMARY KEY, name VARCHAR NOT NULL);
INSERT INTO tags VALUES (1, 'billing'), (2, 'bug'), (3, 'how-to'), (4, 'integration'), (5, 'performance'), (6, 'security');

CREATE TABLE ticket_tags (ticket_id INTEGER, tag_id INTEGER, PRIMARY KEY (ticket_id, tag_id));
INSERT INTO ticket_tags
SELECT tickets.id, tags.id FROM tickets, tags
WHERE chance('tagged', tickets.id * 8 + tags.id) < [0.3, 0.4, 0.35, 0.2, 0.12, 0.05][tags.id]
ORDER BY ALL;
