CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE budget_vs_actual AS SELECT
  (DATE '2025-01-01'+to_months((i//30)::INT))::DATE AS "Period",
  list_extract(string_split('Sales,Marketing,Finance,Operations,Legal,Engineering',','),1+i%6) AS "Dept",
  list_extract(string_split('Salaries,Travel,Software,Training,Rent',','),1+i//6%5) AS "Expense Category",
  pick("Dept",'budo',['Ana Ruiz','Tom Beck','Li Wen','Sam Okoro']) AS "Budget Owner",
  (20+r(i,'budb',281))*100 AS "Budget ($)",
  ("Budget ($)"*(750+r(i,'buda',511))/1000)::DECIMAL(12,2) AS "Actual ($)",
  "Actual ($)"-"Budget ($)" AS "Variance ($)"
FROM range(510) t(i) ORDER BY i;
