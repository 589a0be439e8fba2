-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE tripdata AS SELECT
 'R'||(30000+i) AS "ride_id",
 p(i,10,['classic','classic','electric']) AS "rideable_type",
 TIMESTAMP '2026-06-14 22:00:00'-to_minutes(r(i,20,400000)) AS "started_at",
 p(i,30,['Union Square','Canal St','City Hall','Museum','Lake Park','Elm Ave']) AS "start_station_name",
 p(i,40,['Union Square','Canal St','City Hall','Museum','Lake Park','Elm Ave']) AS "end_station_name",
 p(i,50,['member','member','casual']) AS "member_casual",
 (20+r(i,60,700))/10 AS "duration_min",
 round("duration_min"*(8+r(i,70,14))/100,2) AS "distance_km"
FROM (SELECT range::INT AS i FROM range(2000)) ORDER BY i;
