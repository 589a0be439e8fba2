CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE checking_export AS SELECT
  DATE '2026-06-14'-r(i,'ched',530) AS "Posting Date",
  pick(i,'chep',['FreshMart','Corner Grocer','Fuelco','City Power','Streamly','Luigi Pizza','Noodle Bar','Acme Payroll']) AS "Payee",
  CASE WHEN "Payee" IN ('FreshMart','Corner Grocer') THEN 'Groceries' WHEN "Payee"='Fuelco' THEN 'Fuel' WHEN "Payee"='City Power' THEN 'Utilities' WHEN "Payee"='Streamly' THEN 'Entertainment' WHEN "Payee"='Acme Payroll' THEN 'Salary' ELSE 'Dining' END AS "Category",
  (if("Category"='Salary',NULL,(400+r(i,'cheo',17601))/100))::DECIMAL(12,2) AS "Money Out",
  (if("Category"='Salary',(60000+r(i,'chen',50001))/100,NULL))::DECIMAL(12,2) AS "Money In",
  pick(i,'chea',['Joint','Personal']) AS "Acct"
FROM range(900) t(i) ORDER BY i;
