-- Flight punctuality, one row for each flight; delays in minutes, distance in miles.
CREATE TABLE flights AS
SELECT DATE '2025-06-01' + r(i, 'd', 365) AS FL_DATE,
  pick(i, 'a', ['Delta', 'Delta', 'United', 'American', 'Southwest', 'JetBlue', 'Alaska']) AS AIRLINE,
  (100 + i)::INTEGER AS FL_NUM, p[o + 1] AS ORIGIN, p[e + 1] AS DEST, (r(i, 'c', 30) = 0)::INTEGER AS CANCELLED,
  if(CANCELLED = 1, pick(i, 'w', ['Weather', 'Weather', 'Carrier', 'Security']), NULL) AS CANCELLATION_REASON,
  if(CANCELLED = 1, NULL, r(i, 'x', 25) - 12 + if(r(i, 'y', 5) = 0, r(i, 'z', 260), 0)) AS DEP_DELAY,
  DEP_DELAY + r(i, 'r', 31) - 17 AS ARR_DELAY, 350 + r((o + 1) * (e + 1) + 99 * (o + e), 'm', 2200) AS DISTANCE,
  if(CANCELLED = 1, NULL, DISTANCE // 8 + 10 + r(i, 't', 20)) AS AIR_TIME
FROM (SELECT i, r(i, 'o', 7) AS o, (o + 1 + r(i, 'e', 6)) % 7 AS e,
  ['ATL', 'JFK', 'LAX', 'ORD', 'DEN', 'SEA', 'MIA'] AS p FROM range(1900) t(i)) ORDER BY 1, 3;
