-- A design agency's sales invoice register from its accounting package, one row for each invoice.
CREATE TABLE invoice_register AS
SELECT 'INV-' || (2001 + i) AS "Invoice Number",
  ['Alder', 'Brightwell', 'Cobalt', 'Dunmore', 'Everly', 'Foxglove', 'Granite'][1 + k % 7] || ' ' ||
  ['Foods', 'Logistics', 'Dental', 'Homes'][1 + k % 4] AS "Customer", person(30 + k % 5) AS "Account Manager",
  d AS "Invoice Date", 'Net ' || terms AS "Terms", d + terms AS "Due Date",
  (200 + r(i, 'a', 700000) / 100)::DECIMAL(10, 2) AS "Net Amount", ("Net Amount" * 0.2)::DECIMAL(10, 2) AS "VAT",
  "Net Amount" + "VAT" AS "Gross Amount",
  if(r(i, 'u', 14) > 0 AND d + lag < DATE '2026-06-15', d + lag, NULL) AS "Date Paid",
  if("Date Paid" IS NULL, "Gross Amount", 0) AS "Balance Due",
  CASE WHEN "Date Paid" IS NOT NULL THEN 'Paid' WHEN "Due Date" < DATE '2026-06-15' THEN 'Overdue'
    ELSE 'Awaiting Payment' END AS "Status"
FROM (SELECT i, DATE '2024-01-02' + (i * 893 // 720)::INTEGER AS d, r(i, 'c', 28) AS k,
  pick(k, 't', [14, 30, 30, 60]) AS terms, 3 + r(i, 'l', 40 + k) AS lag FROM range(720) t(i));
