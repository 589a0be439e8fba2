CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE apps AS SELECT
  pick(i,'appn',['Pixel','Zen','Quick','Happy'])||'ly '||(i+1) AS "App",
  pick(i,'appc',['Games','Finance','Education','Health','Social','Weather']) AS "Category",
  (20+r(i,'appr',31))/10 AS "Rating",
  (5+r(i,'appv',89996)) AS "Reviews",
  (3+r(i,'appz',398)) AS "Size (MB)",
  "Reviews"*(10+r(i,'appi',81)) AS "Installs",
  pick(i,'appt',['Free','Free','Free','Paid']) AS "Type",
  (if("Type"='Paid',(0+r(i,'appp',15))+0.99,0))::DECIMAL(12,2) AS "Price",
  pick(i,'appg',['Everyone','Teen','Mature']) AS "Content Rating",
  DATE '2026-06-14'-r(i,'appd',900) AS "Last Updated",
  pick(i,'appe',['Bluefin','Nimbus Labs','Oakbyte','Redkite','Tinker Co']) AS "Developer"
FROM range(1100) t(i) ORDER BY i;
