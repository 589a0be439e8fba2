-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE colleges AS SELECT
 ['Alder','Baxter','Calloway','Denby','Eastman','Farrow','Garland','Holt','Irwin','Jasper','Kendall','Lowell','Mercer','Norwood','Orton','Prescott','Quill','Radley','Sutter','Tilden'][1+i%20]||['',' Valley',' Hills',' Lake',' Ridge'][1+i//20%5]||[' College',' University',' Institute',' Polytechnic'][1+i//100] AS "Institution",
 p(i,10,['Public','Private','Private']) AS "Control",
 p(i,20,['Northeast','South','Midwest','West']) AS "Region",
 800+r(i,30,30000) AS "Apps",
 "Apps"*(8+r(i,40,85))//100 AS "Accepted",
 500+r(i,50,28000) AS "Undergrads",
 7000+r(i,60,if("Control"='Public',12000,55000)) AS "Tuition",
 900+r(i,70,650) AS "Avg SAT",
 (350+r(i,80,640))/1000 AS "Grad Rate",
 30000+r(i,90,65000) AS "Median Earnings"
FROM (SELECT range::INT AS i FROM range(400)) ORDER BY i;
