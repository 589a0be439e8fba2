-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE winemag AS SELECT
 'Cuvee No. '||(i+1) AS "title",
 p(i,10,['Italy','France','Spain','Chile','Portugal','Argentina']) AS "country",
 p(i,20,['Pinot Noir','Chardonnay','Merlot','Riesling','Malbec','Syrah']) AS "variety",
 p(i,30,['Stone','Fox','Cedar','Amber'])||' '||p(i,31,['Hill','Creek','Estate']) AS "winery",
 2010+r(i,40,14) AS "vintage",
 80+r(i,50,12)+r(i,51,10) AS "points",
 if(r(i,60,14)=0,NULL,8+r(i,61,50)+if(r(i,62,7)=0,r(i,63,400),0)) AS "price",
 p(i,70,['Rita Lowe','Paul Grey','Ines Faro','Sam Teller']) AS "taster_name"
FROM (SELECT range::INT AS i FROM range(1200)) ORDER BY i;
