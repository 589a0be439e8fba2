CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE tips AS SELECT
  ((800+r(i,'resb',8201))/100)::DECIMAL(12,2) AS "total_bill",
  ("total_bill"*(8+r(i,'rest',19))/100)::DECIMAL(12,2) AS "tip",
  pick(i,'ress',['Male','Female']) AS "sex",
  pick(i,'resk',['Yes','No','No']) AS "smoker",
  pick(i,'resy',['Thur','Fri','Sat','Sat','Sun']) AS "day",
  pick(i,'resm',['Lunch','Dinner','Dinner']) AS "time",
  (1+r(i,'resz',6)) AS "party_size",
  pick(i,'resw',['Mia','Leo','Noor','Pablo','Tess']) AS "Server Name"
FROM range(600) t(i) ORDER BY i;
