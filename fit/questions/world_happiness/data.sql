-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE happiness_report AS SELECT
 ['Finland','Denmark','Spain','Poland','Italy','Japan','India','Nepal','Vietnam','Thailand','Kenya','Ghana','Egypt','Morocco','Senegal','Canada','Mexico','Peru','Chile','Brazil'][1+i%20] AS "Country name",
 ['Europe','Asia','Africa','Americas'][1+i%20//5] AS "Regional indicator",
 2010+i//20 AS "year",
 (6200-i%20*110+r(i,30,1500))/1000 AS "Happiness Score",
 2000+r(i,40,6000)+(19-i%20)*2200 AS "GDP per capita",
 (550+r(i,50,440))/1000 AS "Social support",
 (560+r(i,60,190))/10 AS "Healthy life expectancy",
 (450+r(i,70,530))/1000 AS "Freedom to make life choices",
 (100+r(i,80,800))/1000 AS "Perceptions of corruption"
FROM (SELECT range::INT AS i FROM range(320)) ORDER BY i;
