CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE task_tracker AS SELECT
  'T-'||(100+i) AS "Task ID",
  pick(i,'prop',['Apollo','Website Redesign','Data Migration','Mobile App']) AS "Project Name",
  pick(i,'proa',['Asha','Bruno','Chen','Delia','Emil','Farah']) AS "Assigned To",
  pick(i,'pror',['High','Medium','Low']) AS "Priority",
  pick(i,'pros',['Completed','Completed','In Progress','Not Started','Blocked']) AS "Status",
  DATE '2026-06-14'-r(i,'prod',250) AS "Due Date",
  (2+r(i,'proe',59)) AS "Est. Hours",
  if("Status"='Not Started',0,round("Est. Hours"*(50+r(i,'proh',111))/100,1)) AS "Actual Hours",
  ("Actual Hours"*55)::DECIMAL(12,2) AS "Cost (£)"
FROM range(600) t(i) ORDER BY i;
