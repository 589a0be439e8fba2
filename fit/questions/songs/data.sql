-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE top_tracks AS SELECT
 p(i,1000,['Neon','Paper','Midnight','Velvet'])||' '||p(i,1001,['Hearts','Rain','Roads','Fire'])||' '||(i+1) AS "Track Name",
 p(i,1010,['Mara Vale','The Foxgloves','DJ Orbit','Kito','Nina Sol','Blue Static','Rex Arden','Yuna Bell']) AS "Artist",
 p(i,1020,['pop','pop','rock','hip hop','latin','country']) AS "Genre",
 DATE '2026-06-14'-r(i,1030,2800) AS "Release Date",
 100000+r(i,1040,900000000) AS "Streams",
 65+r(i,1050,115) AS "BPM",
 110+r(i,1060,280) AS "Duration (sec)",
 r(i,1070,1000)/1000 AS "Danceability",
 r(i,1080,4)=0 AS "Explicit"
FROM (SELECT range::INT AS i FROM range(800)) ORDER BY i;
