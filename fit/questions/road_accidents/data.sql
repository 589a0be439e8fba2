-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE collisions AS SELECT
 'AX'||(5000+i) AS "Accident_Index",
 DATE '2026-06-14'-r(i,10,1260) AS "Date",
 p(i,20,['Slight','Slight','Slight','Slight','Serious','Serious','Fatal']) AS "Accident_Severity",
 1+r(i,30,4) AS "Number_of_Vehicles",
 p(i,40,[1,1,1,2,2,3,5]) AS "Number_of_Casualties",
 p(i,50,[20,30,30,40,60,70]) AS "Speed_limit",
 p(i,60,['Fine','Fine','Rain','Snow','Fog']) AS "Weather_Conditions",
 p(i,70,['Daylight','Daylight','Darkness']) AS "Light_Conditions",
 p(i,80,['Urban','Urban','Rural']) AS "Urban_or_Rural_Area",
 p(i,90,['Leeds','Kent','Devon','Bristol','Cardiff','Fife']) AS "Local_Authority"
FROM (SELECT range::INT AS i FROM range(1800)) ORDER BY i;
