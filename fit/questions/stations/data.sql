-- Daily weather by station: degrees Celsius, millimetres, wind in metres a second.
CREATE TABLE daily_weather AS
SELECT 'USW000' || (14700 + s * 37) AS STATION,
  ['Pine Ridge', 'Harbor Point', 'Mesa Airport', 'Cedar Falls'][s] AS NAME,
  DATE '2025-01-01' + d::INTEGER AS DATE,
  round([10, 16, 25, 14][s] - 13 * cos((d - 15) / 58.1) + r(s * 999 + d, 'x', 100) / 10 - 5, 1) AS TMAX,
  round(TMAX - 4 - r(s * 999 + d, 'n', 90) / 10, 1) AS TMIN,
  if(r(s * 999 + d, 'w', 10) < [4, 5, 1, 3][s], round(pow(r(s * 999 + d, 'p', 700) / 100, 2) + 0.2, 1), 0) AS PRCP,
  if(TMAX < 2, (PRCP * 8)::INTEGER, 0) AS SNOW, (5 + r(s * 999 + d, 'a', 70 + 25 * (s % 3))) / 10 AS AWND
FROM range(1, 5) a(s), range(485) b(d) ORDER BY s, d;
