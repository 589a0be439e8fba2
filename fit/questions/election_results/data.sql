-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE precinct_results AS SELECT
 ['Adams','Benton','Clark','Douglas','Essex','Fulton','Grant','Howard'][1+i//4%8] AS "county",
 'P-'||(100+i//12*8+i//4%8) AS "precinct",
 [2016,2020,2024][1+i//320] AS "year",
 ['Ana Ruiz','Tom Becker','Joy Okafor','Lee Marsh'][1+i%4] AS "candidate",
 ['Democrat','Republican','Green','Libertarian'][1+i%4] AS "party",
 r(i,50,if(i%4<2,700,60)) AS "early_votes",
 5+r(i,60,if(i%4<2,1100,90)) AS "election_day_votes",
 "early_votes"+"election_day_votes" AS "total_votes"
FROM (SELECT range::INT AS i FROM range(960)) ORDER BY i;
