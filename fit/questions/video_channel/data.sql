CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE video_stats AS SELECT
  pick(i,'vidn',['How to','Review','Vlog','Tips'])||' ep '||(i+1) AS "Video title",
  DATE '2026-06-14'-r(i,'vidd',700) AS "Publish date",
  pick(i,'vidc',['Cooking','Travel','Tech','Fitness','Music']) AS "Topic",
  pick(i,'vidf',['Short','Long form','Livestream']) AS "Format",
  (500+r(i,'vidv',399501)) AS "Views",
  "Views"*(10+r(i,'vidl',61))//1000 AS "Likes",
  "Views"*(1+r(i,'vidm',9))//1000 AS "Comments added",
  round("Views"*(10+r(i,'vidw',111))/1000,1) AS "Watch time (hours)",
  (0+r(i,'vids',1501)) AS "Subs gained",
  ("Views"*(10+r(i,'vidr',51))/10000)::DECIMAL(12,2) AS "Est. revenue (USD)"
FROM range(500) t(i) ORDER BY i;
