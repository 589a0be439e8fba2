-- An expense tool's export of staff claims.
CREATE TABLE expenses AS
SELECT 'EXP-' || (3000 + i) AS "Claim Ref", person(e) AS "Employee",
  pick(e, 'd', ['Sales', 'Sales', 'Marketing', 'Engineering', 'Finance', 'Operations']) AS "Cost Centre",
  ['Flights', 'Hotels', 'Meals', 'Taxi', 'Software', 'Mileage'][c] AS "Expense Type",
  [pick(i, 'm', ['easyJet', 'KLM']), pick(i, 'm', ['Hilton', 'Ibis']), pick(i, 'm', ['Pret', 'Wagamama']),
   pick(i, 'm', ['Uber', 'Bolt']), pick(i, 'm', ['Adobe', 'Zoom']), NULL][c] AS "Merchant",
  DATE '2024-01-01' + r(i, 't', 896) AS "Txn Date",
  least("Txn Date" + r(i, 's', 40), DATE '2026-06-14') AS "Submitted On",
  if("Submitted On" > DATE '2026-05-28', pick(i, 'u', ['Pending', 'Pending', 'Approved']),
    pick(i, 'u', ['Paid', 'Paid', 'Paid', 'Paid', 'Paid', 'Approved', 'Pending', 'Rejected'])) AS "Status",
  if("Status" = 'Paid', "Submitted On" + 2 + r(i, 'p', 15), NULL) AS "Paid On",
  if(c = 6, 10 + r(i, 'k', 280), NULL) AS "Miles",
  coalesce("Miles" * 0.45, 6 + r(i, 'a', [90000, 60000, 12000, 7000, 30000, 1][c]) / 100)::DECIMAL(9, 2)
    AS "Gross Amt (GBP)",
  if(c IN (1, 6), 0, "Gross Amt (GBP)" / 6)::DECIMAL(9, 2) AS "VAT", r(i, 'r', 8) > 0 AS "Receipt Attached",
  if(r(i, 'o', 11) = 0, 'Y', 'N') AS "Out of Policy", person(100 + r(i, 'v', 4)) AS "Approver"
FROM (SELECT i, r(i, 'e', 40) AS e, 1 + r(i, 'c', 6) AS c FROM range(1200) t(i));
