-- A help desk's ticket export.
CREATE TABLE tickets AS
SELECT 5000 + i AS "Ticket ID", TIMESTAMP '2024-01-01' + to_minutes(r(i, 't', 896 * 1440)) AS "Created",
  if(r(i, 's', 8) > 0 AND "Created" + took < DATE '2026-06-15', "Created" + took, NULL) AS "Solved At",
  if("Solved At" IS NULL, pick(i, 'o', ['Open', 'Open', 'Pending']), 'Solved') AS "Status",
  pick(i, 'p', ['Low', 'Normal', 'Normal', 'High', 'Urgent']) AS "Priority",
  pick(i, 'c', ['Email', 'Email', 'Chat', 'Phone', 'Web Form']) AS "Via",
  pick(i, 'k', ['Billing', 'Login', 'Bug', 'Feature Request', 'How-to']) AS "Category",
  if("Status" = 'Open' AND r(i, 'u', 4) = 0, NULL, person(r(i, 'a', 9))) AS "Assignee",
  pick(i, 'g', ['Acme', 'Globex', 'Initech', 'Northwind', 'Contoso', 'Fabrikam', 'Hooli', 'Vandelay']) AS "Org",
  2 + r(i, 'f', 300) AS "First Reply Time (min)", if(r(i, 'b', 6) = 0, 'Yes', 'No') AS "SLA Breached",
  pick(i, 'r', [0, 0, 0, 0, 0, 0, 1, 2]) AS "Reopens", r(i, 'e', 9) = 0 AS "Escalated",
  if("Status" = 'Solved', pick(i, 'z', [NULL, NULL, 1, 2, 3, 4, 4, 5, 5]), NULL) AS "CSAT (1-5)"
FROM (SELECT i, to_hours(1 + r(i, 'h', 140)) AS took FROM range(1400) t(i));
