-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE diamonds AS SELECT
 (20+r(i,0,230))/100 AS "carat",
 p(i,10,['Ideal','Ideal','Premium','Very Good','Good','Fair']) AS "cut",
 p(i,20,['D','E','F','G','H','J']) AS "color",
 p(i,30,['IF','VVS1','VS1','VS2','SI1','SI2']) AS "clarity",
 (570+r(i,40,90))/10 AS "depth",
 52+r(i,50,14) AS "table",
 (300+"carat"*"carat"*(2000+r(i,60,1400)))::INT AS "price"
FROM (SELECT range::INT AS i FROM range(1800)) ORDER BY i;
