-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE crop_production AS SELECT
 ['Punjab','Bihar','Kerala','Gujarat','Assam','Odisha'][1+i%6] AS "State_Name",
 ['Rice','Wheat','Maize','Cotton','Barley','Potato'][1+i//6%6] AS "Crop",
 ['Kharif','Rabi'][1+i//36%2] AS "Season",
 2010+i//72 AS "Crop_Year",
 500+r(i,40,60000) AS "Area_ha",
 (80+r(i,50,450))/100 AS "Yield_t_per_ha",
 ("Area_ha"*"Yield_t_per_ha")::INT AS "Production_tonnes",
 300+r(i,70,2000) AS "Rainfall_mm",
 30+r(i,80,220) AS "Fertilizer_kg_per_ha"
FROM (SELECT range::INT AS i FROM range(1152)) ORDER BY i;
