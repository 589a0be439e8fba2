CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE payroll_register AS SELECT
  100+i%60 AS "Emp No",
  list_extract(string_split('Ava,Ben,Cara,Dev,Elin,Finn,Gia,Hugo,Iris,Jon',','),1+i%10)||' '||list_extract(string_split('Moss,Khan,Reed,Soto,Vance,Wu',','),1+i%60//10) AS "Employee Name",
  pick("Emp No",'payp',['Warehouse','Sales','Admin','Support','Finance']) AS "Department",
  (DATE '2025-01-25'+to_months((i//60)::INT))::DATE AS "Pay Date",
  greatest(0,(0+r(i,'payh',31))-10) AS "OT Hrs",
  "OT Hrs"*32 AS "OT Pay",
  pick(i,'payb',[0,0,0,250,600]) AS "Bonus",
  (2800+r("Emp No",'g',4000)+"OT Pay"+"Bonus")::DECIMAL(12,2) AS "Gross Pay",
  ("Gross Pay"*0.22)::DECIMAL(12,2) AS "Tax Withheld",
  "Gross Pay"-"Tax Withheld" AS "Net Pay"
FROM range(1020) t(i) ORDER BY i;
