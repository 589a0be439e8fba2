-- A plastics plant's production log, one row for each machine run.
CREATE TABLE production_runs AS
SELECT 'RUN-' || (4001 + i) AS "Run ID", 'IM-0' || m AS "Machine", if(m <= 3, 'Line A', 'Line B') AS "Line",
  ['Day', 'Evening', 'Night'][s + 1] AS "Shift", person(100 + r(i, 'o', 9)) AS "Operator",
  pick(i, 'p', ['Bottle Cap', 'Bottle Cap', 'Food Tray', 'Pump Housing', 'Crate', 'Bucket Lid']) AS "Part",
  TIMESTAMP '2025-01-01 06:00' + to_days((i * 529 // 1200)::INTEGER) + to_minutes(480 * s + r(i, 't', 60))
  AS "Start Time", "Start Time" + to_minutes(150 + r(i, 'e', 270)) AS "End Time",
  500 * (2 + r(i, 'q', 9)) AS "Planned Qty", "Planned Qty" * (850 + r(i, 'g', 190)) // 1000 AS "Good Qty",
  "Planned Qty" * r(i, 'x', 35 + 5 * m + 6 * s) // 1000 AS "Scrap Qty",
  if(r(i, 'd', 5) < 2, 5 + r(i, 'w', 115), 0) AS "Downtime (min)",
  if("Downtime (min)" > 0, pick(i, 'y', ['Changeover', 'Changeover', 'Breakdown', 'Material Shortage', 'Jam']), NULL)
  AS "Downtime Reason", (60 + r(i, 'k', 2400) / 10)::DECIMAL(6, 1) AS "Energy (kWh)",
  if(r(i, 'c', 14) = 0, 'FAIL', 'PASS') AS "QC Result"
FROM (SELECT i, 1 + r(i, 'm', 6) AS m, r(i, 's', 3) AS s FROM range(1200) t(i));
