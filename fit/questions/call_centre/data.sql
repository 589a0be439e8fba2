-- A call centre's call detail export, one row for each inbound call.
CREATE TABLE calls AS
SELECT 'CL' || (900001 + i) AS "Call ID",
  TIMESTAMP '2026-01-01 08:00' + to_days((i * 165 // 1500)::INTEGER) + to_seconds(r(i, 't', 36000)) AS "Call Start",
  '07700 900' || (100 + r(i, 'n', 700)) AS "Caller Number",
  pick(i, 'q', ['Billing', 'Billing', 'Tech Support', 'Tech Support', 'Sales', 'Complaints', 'Returns']) AS "Queue",
  if(ok, person(70 + a), NULL) AS "Agent", if(ok, ['Red', 'Blue', 'Green'][1 + a % 3], NULL) AS "Team",
  CASE WHEN NOT ok THEN 'Abandoned' WHEN r(i, 'x', 8) = 0 THEN 'Transferred' ELSE 'Handled' END AS "Outcome",
  2 + r(i, 'w', if(r(i, 'l', 3) = 0 OR NOT ok, 420, 40)) AS "Wait Time (s)",
  if(ok, 40 + r(i, 'k', 600 + 30 * a), NULL) AS "Talk Time (s)", if(ok, 10 + r(i, 'p', 110), NULL) AS "Wrap Time (s)",
  if(ok AND r(i, 'r', 5) > 0, 'Y', 'N') AS "Resolved",
  if(ok AND r(i, 'y', 2) = 0, pick(i, 'c', [1, 2, 3, 4, 4, 4, 5, 5, 5]), NULL) AS "CSAT"
FROM (SELECT i, r(i, 'a', 12) AS a, r(i, 'o', 9) > 0 AS ok FROM range(1500) t(i));
