-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE baby_names AS SELECT
 ['Olivia','Emma','Ava','Mia','Sophia','Harper','Luna','Nora','Liam','Noah','Oliver','James','Ethan','Lucas','Mason','Henry'][1+i%16] AS "name",
 if(i%16<8,'F','M') AS "sex",
 ['CA','TX','NY','FL'][1+i//16%4] AS "state",
 2001+i//64 AS "year",
 20+r(i,40,1500)+i*7%16*30 AS "births"
FROM (SELECT range::INT AS i FROM range(1600)) ORDER BY i;
