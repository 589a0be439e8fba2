-- A general insurer's claims listing, one row for each claim.
CREATE TABLE claims AS
SELECT 'CLM-' || (30001 + i) AS "Claim No", 'POL-' || (500100 + h) AS "Policy No", person(h) AS "Policyholder",
  ['Auto', 'Home', 'Travel'][b] AS "Line of Business",
  pick(i, 'c', [['Collision', 'Collision', 'Theft', 'Hail'], ['Water Damage', 'Fire', 'Theft', 'Storm'],
    ['Lost Baggage', 'Medical', 'Trip Delay']][b]) AS "Cause of Loss",
  pick(h, 'g', ['North', 'South', 'East', 'West']) AS "Region", d - r(i, 'o', 21) AS "Date of Loss",
  d AS "Date Reported", if(r(i, 'x', 25) > 0 AND d + lag < DATE '2026-06-15', d + lag, NULL) AS "Date Closed",
  CASE WHEN "Date Closed" IS NULL THEN 'Open' WHEN r(i, 's', 20) = 0 THEN 'Withdrawn'
    WHEN r(i, 's', 20) < 4 THEN 'Denied' ELSE 'Settled' END AS "Claim Status",
  (550 + r(i, 'a', [1400000, 2800000, 250000][b]) / 100)::DECIMAL(10, 2) AS "Amount Claimed",
  [500, 250, 100][b] AS "Deductible",
  if("Claim Status" = 'Settled', ("Amount Claimed" - "Deductible") * pick(i, 'p', [1, 1, 0.8]), 0)::DECIMAL(10, 2)
  AS "Amount Paid", person(430 + r(i, 'j', 6)) AS "Adjuster", if(r(i, 'f', 18) = 0, 'Y', 'N') AS "Fraud Flag"
FROM (SELECT i, DATE '2024-01-22' + (i * 874 // 900)::INTEGER AS d, r(i, 'h', 420) AS h,
  pick(h, 'b', [1, 1, 1, 2, 2, 3]) AS b, 4 + r(i, 'l', 80) AS lag FROM range(900) t(i));
