-- A card processor's export of payment attempts, in US dollars.
CREATE TABLE payments AS
SELECT 'ch_' || (70000 + i) AS "id", TIMESTAMP '2024-01-01' + to_minutes(r(i, 't', 896 * 1440)) AS "Created (UTC)",
  (5 + r(i, 'a', 60000) / 100)::DECIMAL(10, 2) AS "Amount",
  pick(i, 's', ['Paid', 'Paid', 'Paid', 'Paid', 'Paid', 'Failed']) AS "Status",
  if("Status" = 'Paid', "Amount" * 0.029 + 0.3, 0)::DECIMAL(10, 2) AS "Fee",
  if("Status" = 'Paid' AND r(i, 'r', 10) = 0, "Amount" / (1 + r(i, 'h', 2)), 0)::DECIMAL(10, 2) AS "Amount Refunded",
  if("Status" = 'Failed', pick(i, 'd', ['insufficient_funds', 'insufficient_funds', 'expired_card', 'do_not_honor',
    'incorrect_cvc']), NULL) AS "Decline Reason",
  pick(i, 'b', ['Visa', 'Visa', 'Mastercard', 'Mastercard', 'Amex', 'Discover']) AS "Card Brand",
  pick(i, 'f', ['credit', 'credit', 'debit', 'debit', 'prepaid']) AS "Card Funding",
  pick(i, 'k', ['US', 'US', 'US', 'CA', 'GB', 'AU']) AS "Card Issue Country",
  person(r(i, 'c', 140)) AS "Customer Name", r(i, '3', 3) = 0 AS "3DS Used",
  "Status" = 'Paid' AND r(i, 'x', 30) = 0 AS "Disputed", r(i, 'z', 100) AS "Risk Score",
  if("Status" = 'Paid' AND "Created (UTC)" < DATE '2026-06-09', "Created (UTC)"::DATE + 2 + r(i, 'p', 5), NULL)
    AS "Payout Date"
FROM range(1500) t(i);
