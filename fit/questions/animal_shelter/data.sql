-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE shelter_intakes AS SELECT
 'A'||(700000+i) AS "Animal ID",
 DATE '2026-06-14'-r(i,10,900) AS "Intake Date",
 p(i,20,['Dog','Dog','Dog','Cat','Cat','Rabbit']) AS "Animal Type",
 CASE "Animal Type" WHEN 'Dog' THEN p(i,30,['Pit Bull','Labrador','Beagle','Chihuahua']) WHEN 'Cat' THEN p(i,31,['Shorthair','Siamese']) ELSE 'Lop' END AS "Breed",
 p(i,40,['Stray','Stray','Owner Surrender','Confiscated']) AS "Intake Type",
 p(i,50,['Normal','Normal','Normal','Injured','Sick']) AS "Intake Condition",
 r(i,60,15) AS "Age (years)",
 least(1+r(i,70,120),DATE '2026-06-14'-"Intake Date") AS "Days in Shelter",
 p(i,80,['Adoption','Adoption','Transfer','Return to Owner','Euthanasia']) AS "Outcome Type",
 p(i,90,['Y','N']) AS "Microchipped"
FROM (SELECT range::INT AS i FROM range(1500)) ORDER BY i;
