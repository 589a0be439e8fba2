-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE us_cities AS SELECT
 ['Ash','Bel','Cor','Dun','Elm','Fair','Glen','Hart','Iron','Kings','Lake','Mill','New','Oak','Pine','Red','Stan','Thorn','Wood','York'][1+i%20]||['ford','ton','ville','field','burg','dale','port','wood','view','mont','side','haven','brook','land','ridge','bury','crest','wick','worth','gate'][1+i//20] AS "City",
 p(i,1010,['Texas','Ohio','California','Florida','Oregon','Georgia','Utah']) AS "State",
 9000+r(i,1020,120000)+if(r(i,1021,9)=0,r(i,1022,900000),0) AS "Pop2010",
 ("Pop2010"*(90+r(i,1030,40))/100)::INT AS "Pop2020",
 (80+r(i,1040,2500))/10 AS "LandAreaSqMi",
 35000+r(i,1050,70000) AS "MedianIncome",
 p(i,1060,['Yes','No','No','No']) AS "Coastal"
FROM (SELECT range::INT AS i FROM range(400)) ORDER BY i;
