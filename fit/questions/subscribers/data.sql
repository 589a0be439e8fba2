CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE subscription_customers AS SELECT
  'CU'||(1000+i) AS "CustomerID",
  pick(i,'subp',['Basic','Basic','Pro','Enterprise']) AS "Plan",
  pick(i,'subb',['Monthly','Annual']) AS "BillingCycle",
  DATE '2026-06-14'-r(i,'subd',800) AS "SignupDate",
  pick(i,'subs',['Active','Active','Active','Cancelled']) AS "Status",
  if("Status"='Cancelled',least("SignupDate"+(20+r(i,'subx',181)),DATE '2026-06-14'),NULL) AS "CancelDate",
  (1+r(i,'sube',40)) AS "Seats",
  ("Seats"*if("Plan"='Basic',9,19)+(0+r(i,'subm',1000))/100)::DECIMAL(12,2) AS "MRR",
  pick(i,'subk',['Canada','Germany','India','Brazil','Japan']) AS "Country",
  pick(i,'suba',['Organic','Referral','Paid Search','Partner']) AS "Acq. Source"
FROM range(1200) t(i) ORDER BY i;
