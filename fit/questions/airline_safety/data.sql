-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE airline_safety AS SELECT
 ['Aerolux','BlueWing','Cirrus Air','Dune Airways','EastJet','Fjord Air','Gullway','Halcyon','IslandHop','Jetstone','Kestrel','Lumen Air','Meridian','NorthArc','Orion Air','Petrel'][1+i%16] AS "airline",
 ['Europe','Asia','Africa','Americas'][1+i%4] AS "region",
 2006+i//16 AS "year",
 2000+r(i,30,90000) AS "avail_seat_km_millions",
 r(i,40,14) AS "incidents",
 if("incidents">2 AND r(i,50,5)=0,1+r(i,51,2),0) AS "fatal_accidents",
 "fatal_accidents"*(2+r(i,60,170)) AS "fatalities",
 20+r(i,70,300) AS "fleet_size",
 i%16%3=0 AS "low_cost"
FROM (SELECT range::INT AS i FROM range(320)) ORDER BY i;
