-- A web analytics export, one row for each day and channel.
CREATE TABLE traffic AS
SELECT DATE '2026-06-14' - (249 - i // 6)::INTEGER AS "Date",
  ['Organic Search', 'Direct', 'Paid Search', 'Paid Social', 'Email', 'Referral'][c] AS "Default Channel Group",
  ([1400, 800, 650, 420, 240, 160][c] * (70 + r(i, 's', 60) + i // 60) / 100)::INTEGER AS "Sessions",
  "Sessions" * (35 + r(i, 'n', 30)) // 100 AS "New Users", "Sessions" * (180 + r(i, 'p', 200)) // 100 AS "Pageviews",
  "Sessions" * ([38, 33, 45, 58, 27, 41][c] + r(i, 'b', 12)) // 100 AS "Bounces",
  [120, 140, 95, 50, 170, 110][c] + r(i, 't', 70) AS "Avg. Session Duration (sec)",
  "Sessions" * ([14, 19, 24, 7, 36, 12][c] + r(i, 'v', 14)) // 1000 AS "Conversions",
  ("Conversions" * (45 + r(i, 'r', 4000) / 100))::DECIMAL(10, 2) AS "Revenue",
  if(c IN (3, 4), "Sessions" * (0.4 + r(i, 'k', 50) / 100), 0)::DECIMAL(10, 2) AS "Ad Cost"
FROM (SELECT i, 1 + i % 6 AS c FROM range(1500) t(i));
