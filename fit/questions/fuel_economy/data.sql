-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE vehicles AS SELECT
 p(i,2000,['Toyota','Ford','Honda','BMW','Kia','Audi','Mazda']) AS "Make",
 p(i,2010,['Aster','Brio','Corsair','Dune'])||' '||(100+i) AS "Model",
 2018+r(i,2020,9) AS "Model Year",
 p(i,2030,['SUV','SUV','Compact','Midsize','Pickup','Minivan']) AS "Vehicle Class",
 p(i,2040,[4,4,6,8]) AS "Cylinders",
 ("Cylinders"*4+r(i,2050,14))/10 AS "Engine Size (L)",
 p(i,2060,['Automatic','Automatic','Manual']) AS "Transmission",
 (400-"Cylinders"*30+r(i,2070,120))/10 AS "City MPG",
 "City MPG"+3+r(i,2080,8) AS "Hwy MPG",
 (5200/"City MPG")::INT+r(i,2090,20) AS "CO2 (g/km)"
FROM (SELECT range::INT AS i FROM range(600)) ORDER BY i;
