-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE medallists AS SELECT
 p(i,2000,['Ana','Ben','Chen','Dara','Eli','Femi','Gus','Hana','Ivo','Jun','Kai','Lena'])||' '||p(i,2001,['Moss','Novak','Ortiz','Park','Quinn','Rossi','Sato','Toth','Udo','Voss']) AS "Athlete",
 p(i,2010,['Men','Women']) AS "Gender",
 p(i,2020,['United States','United States','China','Kenya','France','Japan','Brazil','Australia']) AS "Country",
 2004+i%6*4 AS "Year",
 ['Athens','Beijing','London','Rio','Tokyo','Paris'][1+i%6] AS "Host City",
 p(i,2050,['Swimming','Athletics','Rowing','Judo','Cycling','Fencing']) AS "Sport",
 p(i,2060,['Gold','Silver','Bronze']) AS "Medal",
 16+r(i,2070,24) AS "Age"
FROM (SELECT range::INT AS i FROM range(1600)) ORDER BY i;
