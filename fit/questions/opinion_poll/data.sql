-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE commute_poll AS SELECT
 32000+i AS "RespondentID",
 p(i,10,['Yes','Yes','No']) AS "Do you own a car?",
 p(i,20,['Drive','Drive','Bus','Train','Walk','Cycle']) AS "How do you usually get to work?",
 p(i,30,['Support','Oppose','Oppose','Not sure']) AS "Do you support a congestion charge?",
 5+r(i,40,85) AS "How many minutes is your commute?",
 1+r(i,50,10) AS "How would you rate local transit (1-10)?",
 p(i,60,['Male','Female']) AS "Gender",
 p(i,70,['18-29','30-44','45-60','Over 60']) AS "Age",
 p(i,80,['High school','Some college','Bachelor degree','Graduate degree',NULL]) AS "Education",
 p(i,90,['Pacific','Mountain','New England','South Atlantic']) AS "Location (Census Region)"
FROM (SELECT range::INT AS i FROM range(1000)) ORDER BY i;
