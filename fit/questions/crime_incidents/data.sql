-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE crimes AS SELECT
 'JH'||(10000+i) AS "Case Number",
 TIMESTAMP '2026-06-14 23:59:00'-to_minutes(r(i,1010,1000000)) AS "Date Occurred",
 p(i,1020,['THEFT','THEFT','BATTERY','BURGLARY','ROBBERY','ASSAULT','NARCOTICS']) AS "Primary Type",
 p(i,1030,['STREET','STREET','APARTMENT','PARKING LOT','SCHOOL','RESTAURANT']) AS "Location Description",
 r(i,1040,5)=0 AS "Arrest",
 r(i,1050,7)=0 AS "Domestic",
 1+r(i,1060,12) AS "District",
 14+r(i,1070,70) AS "Vict Age",
 p(i,1080,[NULL,NULL,NULL,'Knife','Handgun']) AS "Weapon"
FROM (SELECT range::INT AS i FROM range(2000)) ORDER BY i;
