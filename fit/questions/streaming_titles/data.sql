-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE titles AS SELECT
 p(i,1000,['Silent','Broken','Golden','Last','Wild'])||' '||p(i,1001,['River','Empire','Summer','Signal'])||' '||(i+1) AS "title",
 p(i,1010,['Movie','Movie','TV Show']) AS "type",
 p(i,1020,['India','United States','Spain','South Korea','Nigeria','Canada']) AS "country",
 DATE '2026-06-14'-r(i,1030,1500) AS "date_added",
 year("date_added")-r(i,1040,30) AS "release_year",
 p(i,1050,['TV-MA','TV-14','PG','PG-13','R']) AS "rating",
 p(i,1060,['Drama','Comedy','Documentary','Horror','Action']) AS "genre",
 if("type"='Movie',70+r(i,1070,70)+if(r(i,1071,12)=0,r(i,1072,100),0),NULL) AS "runtime_min",
 if("type"='Movie',NULL,1+r(i,1080,7)) AS "seasons",
 (30+r(i,1090,65))/10 AS "imdb_score"
FROM (SELECT range::INT AS i FROM range(900)) ORDER BY i;
