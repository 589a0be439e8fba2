-- Daily share prices, one row for each ticker and trading day.
CREATE TABLE prices AS
SELECT DATE '2025-01-02' + d::INTEGER AS "Date", ['AAPL', 'MSFT', 'TSLA', 'NVDA', 'KO'][s] AS Ticker,
  round([190, 410, 260, 120, 62][s] * (1 + d * [3, 2, -3, 9, 1][s] / 1e4 + sin(d / 31 + s) / 14
    + r(s * 999 + d, 'o', 200) / 1e4), 2) AS "Open",
  round("Open" * (1 + (u + r(s * 999 + d, 'h', 90) + abs(u)) / 1e4), 2) AS High,
  round("Open" * (1 + (u - r(s * 999 + d, 'l', 90) - abs(u)) / 1e4), 2) AS Low,
  round("Open" * (1 + u / 1e4), 2) AS "Close", round("Close" * (1 - (526 - d) / 4e4), 2) AS "Adj Close",
  [50, 22, 90, 180, 13][s] * (600000 + r(s * 999 + d, 'v', 900000)) AS Volume
FROM (SELECT s, d, r(s * 999 + d, 'u', 401) - 200 AS u FROM range(1, 6) a(s), range(527) b(d))
WHERE isodow(DATE '2025-01-02' + d::INTEGER) < 6 ORDER BY 1, 2;
