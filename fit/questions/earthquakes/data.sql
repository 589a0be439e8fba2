-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE earthquakes AS SELECT
 'eq'||(7000+i) AS "id",
 TIMESTAMP '2026-06-14 23:59:00'-to_minutes(r(i,2010,1200000)) AS "time",
 p(i,2020,['Alaska','Alaska','Japan','Chile','Indonesia','Tonga','Turkey','Mexico']) AS "region",
 (250+r(i,2030,250)+if(r(i,2031,8)=0,r(i,2032,300),0))/100 AS "mag",
 p(i,2040,['mb','ml','mww']) AS "magType",
 (10+r(i,2050,4000))/10 AS "depth_km",
 ("mag">5 AND r(i,2060,3)=0)::INT AS "tsunami",
 p(i,2070,['reviewed','reviewed','automatic']) AS "status",
 r(i,2080,900) AS "felt_reports"
FROM (SELECT range::INT AS i FROM range(1500)) ORDER BY i;
