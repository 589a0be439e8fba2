CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE listings AS SELECT
  pick(i,'vacn',['Sunny','Cozy','Quiet','Modern'])||' Stay '||(i+1) AS "listing_name",
  (100+r(i,'vach',161)) AS "host_id",
  pick(i,'vacb',['Old Town','Riverside','Harbour','Westend','Hillcrest','Midtown']) AS "neighbourhood",
  pick(i,'vacr',['Entire home','Entire home','Private room','Shared room']) AS "room_type",
  (35+r(i,'vacp',486)) AS "price_per_night",
  pick(i,'vacm',[1,2,3,7,30]) AS "minimum_nights",
  (0+r(i,'vacv',901)) AS "number_of_reviews",
  (300+r(i,'vacs',201))/100 AS "review_score",
  (0+r(i,'vacu',4))=0 AS "host_is_superhost",
  (0+r(i,'vaca',366)) AS "availability_365",
  (1+r(i,'vace',5)) AS "Beds"
FROM range(900) t(i) ORDER BY i;
