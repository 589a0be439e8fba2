-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE state_unemployment AS SELECT
 ['Alabama','Colorado','Idaho','Iowa','Maine','Michigan','Nevada','Ohio','Texas','Vermont'][1+i%10] AS "State",
 (DATE '2020-01-01'+to_months(i//10))::DATE AS "Month",
 400000+(i*7%10)*600000+r(i,20,40000) AS "Labor Force",
 ("Labor Force"*(250+r(i,30,500)+if(year("Month")=2020,400,0))::BIGINT/10000)::INT AS "Unemployed",
 "Labor Force"-"Unemployed" AS "Employed",
 round("Unemployed"/"Labor Force"*100,2) AS "Unemployment Rate (%)",
 "Unemployed"//12+r(i,60,3000) AS "Initial Claims"
FROM (SELECT range::INT AS i FROM range(770)) ORDER BY i;
