-- Invented data.
CREATE OR REPLACE TEMP MACRO r(i,s,m) AS (hash(i||':'||s) % m::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO p(i,s,xs) AS xs[1+r(i,s,len(xs))];
CREATE TABLE passengers AS SELECT
 i+1 AS "PassengerId",
 p(i,10,[1,2,3,3]) AS "Pclass",
 p(i,20,['male','male','female']) AS "Sex",
 (r(i,30,100)<if("Sex"='female',85,42)-"Pclass"*9)::INT AS "Survived",
 if(r(i,40,8)=0,NULL,1+r(i,41,70)) AS "Age",
 p(i,50,[0,0,0,1,1,2,4]) AS "SibSp",
 (500+r(i,60,18000)//"Pclass")/100 AS "Fare",
 p(i,70,['Southampton','Southampton','Cherbourg','Queenstown']) AS "Embarked",
 if(r(i,80,4)=0,'C'||r(i,81,140),NULL) AS "Cabin"
FROM (SELECT range::INT AS i FROM range(890)) ORDER BY i;
