-- A current account statement, one row for each payment in or out.
CREATE TABLE transactions AS
SELECT dt AS "Transaction Date", ['DD', 'FPI', 'DD', 'DEB', 'DEB', 'DEB', 'DEB', 'DEB', 'DEB', 'DEB', 'CPT'][k]
    AS "Type",
  ['OAKWOOD LETTINGS', 'BRIGHTCO PAYROLL', 'NETFLIX', 'TESCO', 'ALDI', 'COSTA COFFEE', 'AMAZON', 'SHELL', 'UBER',
    'DELIVEROO', 'ATM WITHDRAWAL'][k] AS Description,
  ['Rent', 'Salary', 'Subscriptions', 'Groceries', 'Groceries', 'Eating Out', 'Shopping', 'Transport', 'Transport',
    'Eating Out', 'Cash'][k] AS Category,
  (CASE k WHEN 1 THEN 950 WHEN 2 THEN NULL WHEN 3 THEN 12.99 WHEN 11 THEN 10 * (1 + r(i, 'a', 8))
    ELSE 2.5 + r(i, 'a', [9000, 6000, 700, 14000, 7000, 2500, 3500][k - 3]) / 100 END)::DECIMAL(9, 2) AS "Paid Out",
  if(k = 2, 2650 + r(i, 's', 15000) / 100, NULL)::DECIMAL(9, 2) AS "Paid In",
  (2400 + sum(coalesce("Paid In", -"Paid Out")) OVER (ORDER BY dt, i))::DECIMAL(9, 2) AS Balance
FROM (SELECT i, if(i < 51, 1 + i % 3, 4 + r(i, 'k', 8)) AS k,
  CASE WHEN i < 51 THEN (DATE '2025-01-01' + to_months((i // 3)::INTEGER))::DATE + [0, 24, 9][1 + i % 3]
    WHEN i = 799 THEN DATE '2026-05-31' ELSE DATE '2025-01-01' + r(i, 'd', 515) END AS dt
  FROM range(800) t(i)) ORDER BY dt, i;
