-- An advertising report, one row for each campaign and day.
CREATE TABLE ad_performance AS
SELECT DATE '2025-10-08' + (i // 6)::INTEGER AS "Day",
  ['Brand Search', 'Generic Search', 'Cart Retargeting', 'Lookalike Buyers', 'Creator Videos',
   'Decision Makers'][c] AS "Campaign name",
  ['Google', 'Google', 'Facebook', 'Facebook', 'TikTok', 'LinkedIn'][c] AS "Platform",
  ['Traffic', 'Sales', 'Sales', 'Awareness', 'Awareness', 'Leads'][c] AS "Objective",
  [150, 320, 180, 260, 200, 240][c] AS "Daily budget",
  ("Daily budget" * (5000 + r(i, 's', 6000)) / 10000)::DECIMAL(10, 2) AS "Amount spent (USD)",
  3000 + r(i, 'i', [6000, 15000, 9000, 30000, 42000, 5000][c]) AS "Impr.",
  20 + r(i, 'c', [500, 420, 300, 260, 350, 90][c]) AS "Clicks",
  r(i, 'v', [19, 12, 16, 8, 5, 4][c]) AS "Conversions",
  ("Conversions" * (3000 + r(i, 'w', 7000)) / 100)::DECIMAL(10, 2) AS "Conv. value",
  if("Platform" = 'Google', NULL, r(i, 'p', 2500)) AS "Video plays"
FROM (SELECT i, 1 + i % 6 AS c FROM range(1500) t(i));
