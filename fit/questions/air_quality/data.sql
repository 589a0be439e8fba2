-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE air_quality_daily AS SELECT
 DATE '2026-06-14'-i//5 AS "Date",
 ['Riverside','Downtown','Airport','Hillcrest','Harbor'][1+i%5] AS "Site Name",
 (20+r(i,20,500))/10 AS "PM2.5 (ug/m3)",
 (30+r(i,30,600))/10 AS "NO2 (ppb)",
 if(r(i,40,25)=0,NULL,10+r(i,41,70)) AS "O3 (ppb)",
 (r(i,50,350)-30)/10 AS "Temp (C)",
 ("PM2.5 (ug/m3)"*2.4)::INT+r(i,60,15) AS "AQI",
 CASE WHEN "AQI"<=50 THEN 'Good' WHEN "AQI"<=100 THEN 'Moderate' ELSE 'Unhealthy' END AS "Category"
FROM (SELECT range::INT AS i FROM range(1950)) ORDER BY i;
