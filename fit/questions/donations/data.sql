-- A charity's gift export from its donor database, one row for each gift.
CREATE TABLE gifts AS
SELECT 'G-' || (10001 + i) AS "Gift ID", 'D' || (2000 + k) AS "Constituent ID", person(k) AS "Donor Name",
  pick(k, 'y', ['London', 'London', 'Manchester', 'Cardiff', 'York', 'Edinburgh']) AS "City",
  DATE '2024-01-01' + (i * 896 // 1300)::INTEGER AS "Gift Date",
  if(r(i, 'b', 25) = 0, 500 + 5 * r(i, 'l', 900), pick(i, 'a', [5, 10, 10, 20, 25, 30, 50, 75, 100, 250]))
  ::DECIMAL(8, 2) AS "Gift Amount",
  pick(i, 'c', ['Annual Appeal', 'Annual Appeal', 'Gala Dinner', 'Fun Run', 'Emergency Appeal', 'Newsletter'])
  AS "Campaign", pick(i, 'f', ['Unrestricted', 'Unrestricted', 'Education', 'Clean Water', 'Food Bank']) AS "Fund",
  pick(i, 'm', ['Card', 'Card', 'Direct Debit', 'PayPal', 'Cheque', 'Cash']) AS "Payment Method",
  if("Payment Method" = 'Direct Debit' OR "Payment Method" = 'Card' AND r(i, 'r', 4) = 0, 'Yes', 'No') AS "Recurring",
  r(k, 'g', 5) < 3 AS "Gift Aid", if(r(i, 't', 9) = 0, 'No', 'Yes') AS "Acknowledged"
FROM (SELECT i, r(i, 'k', 380) AS k FROM range(1300) t(i));
