CREATE TABLE employees AS SELECT
  i + 1 AS employee_id,
  ['Ada', 'Ben', 'Cleo', 'Dev', 'Eli', 'Fay', 'Gus'][i % 7 + 1] || ' ' || ['Ash', 'Birch', 'Cole', 'Dale', 'Earl', 'Frost', 'Gray', 'Hale', 'Ives'][i // 7 + 1] AS full_name,
  ['Leeds', 'York', 'Hull'][i * i % 7 % 3 + 1] AS office,
  21 + i * 13 % 42 AS age,
  30000 + i * 1730 % 41000 AS salary,
  i % 4 = 1 AS smoke,
  i * 5 % 9 AS sick_days,
  i * 7 % 11 AS training_days,
  (i * 37 % 63) / 7.0 AS happiness_score,
  ['None', 'Basic', 'Full'][i % 5 % 3 + 1] AS pension,
  1985 + i * 11 % 36 AS graduation_year,
  DATE '2021-01-04' + (i * 23)::INT AS hire_date,
  CASE WHEN i % 6 = 2 THEN DATE '2025-03-01' + (i * 3)::INT END AS termination_date
FROM range(63) r(i);
