-- A design agency's time tracker export, one row for each time entry.
CREATE TABLE time_entries AS
SELECT 1 + i AS "Entry ID", DATE '2025-01-01' + r(i, 'd', 530) AS "Date", person(u) AS "User",
  ['Design', 'Development', 'Strategy'][1 + u % 3] AS "Team",
  ['Website Rebuild', 'Mobile App', 'Rebrand', 'Annual Report', 'Data Portal', 'Packaging'][p] AS "Project",
  ['Acme', 'Acme', 'Northwind', 'Contoso', 'Contoso', 'Fabrikam'][p] AS "Client",
  pick(i, 't', ['Meetings', 'Research', 'Production', 'Production', 'QA', 'Admin']) AS "Task",
  ((1 + r(i, 'h', 38)) / 4)::DECIMAL(5, 2) AS "Duration (h)", if(r(i, 'b', 4) = 0, 'No', 'Yes') AS "Billable?",
  80 + 5 * (u * 7 % 12) AS "Rate (USD/h)",
  if("Billable?" = 'Yes', "Duration (h)" * "Rate (USD/h)", 0)::DECIMAL(10, 2) AS "Billable Amt",
  if("Billable?" = 'Yes' AND r(i, 'v', 5) > 0, 'Yes', 'No') AS "Invoiced?",
  if("Invoiced?" = 'Yes', 'Approved', pick(i, 'a', ['Approved', 'Approved', 'Submitted', 'Rejected'])) AS "Approval",
  pick(i, 'n', [NULL, NULL, 'client feedback', 'revisions', 'kickoff prep', 'handover']) AS "Notes"
FROM (SELECT i, r(i, 'u', 12) AS u, 1 + r(i, 'p', 6) AS p FROM range(1500) t(i));
