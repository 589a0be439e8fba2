CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE insurance AS SELECT
  'M'||(1000+i) AS "member_id",
  (18+r(i,'meda',47)) AS "age",
  pick(i,'meds',['male','female']) AS "sex",
  (170+r(i,'medb',281))/10 AS "bmi",
  pick(i,'medc',[0,0,1,2,3,4]) AS "children",
  pick(i,'medk',['yes','no','no','no']) AS "smoker",
  pick(i,'medr',['northeast','northwest','southeast','southwest']) AS "region",
  pick(i,'medp',['Bronze','Silver','Gold']) AS "Plan Tier",
  ((100000+r(i,'medh',800001))/100+"age"*120+if("smoker"='yes',18000,0))::DECIMAL(12,2) AS "charges"
FROM range(1338) t(i) ORDER BY i;
