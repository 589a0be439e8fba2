-- An HR system's staff list, with current employees and leavers.
CREATE TABLE employees AS
SELECT 'E' || (1000 + i) AS "Emp ID", person(i) AS "Full Name",
  pick(i, 'd', ['Engineering', 'Engineering', 'Sales', 'Marketing', 'Finance', 'Operations', 'HR']) AS "Dept",
  pick(i, 'j', ['Associate', 'Associate', 'Analyst', 'Specialist', 'Team Lead', 'Director']) AS "Job Title",
  pick(i, 'l', ['London', 'London', 'Manchester', 'Leeds', 'Bristol']) AS "Office",
  pick(i, 'g', ['F', 'M']) AS "Gender", if(i < 12, NULL, person(r(i, 'm', 12))) AS "Reports To",
  DATE '2024-01-01' + r(i, 'h', 896) AS "Hire Date",
  if(r(i, 't', 3) = 0 AND "Hire Date" + stay < DATE '2026-06-15', "Hire Date" + stay, NULL) AS "Term Date",
  if("Term Date" IS NULL, 'Active', 'Terminated') AS "Status",
  if("Term Date" IS NULL, NULL, pick(i, 'w', ['Resigned', 'Resigned', 'Redundancy', 'Dismissed'])) AS "Term Reason",
  pick(i, 'f', [1, 1, 1, 1, 0.8, 0.5])::DOUBLE AS "FTE",
  28000 + 10 * r(i, 's', 5000) + if("Job Title" = 'Director', 40000, 0) AS "Base Salary (GBP)",
  if(r(i, 'r', 4) = 0, 'Y', 'N') AS "Remote (Y/N)", nullif(r(i, 'p', 6), 0) AS "Perf Rating",
  r(i, 'k', 16) AS "Sick Days YTD"
FROM (SELECT i, 30 + r(i, 'y', 400) AS stay FROM range(420) t(i));
