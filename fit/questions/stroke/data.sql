-- A patient list with risk factors and a 0/1 stroke outcome.
CREATE TABLE patients AS
SELECT (10001 + i * 7)::INTEGER AS id, pick(i, 'g', ['Female', 'Male']) AS gender, 18 + r(i, 'a', 70) AS age,
  (r(i, 'h', 300) < age)::INTEGER AS hypertension, (r(i, 'd', 600) < age)::INTEGER AS heart_disease,
  pick(i, 'm', ['Yes', 'Yes', 'No']) AS ever_married,
  pick(i, 'w', ['Private', 'Private', 'Private', 'Self-employed', 'Govt_job', 'Never_worked']) AS work_type,
  pick(i, 'r', ['Urban', 'Rural']) AS Residence_type,
  (6000 + r(i, 'l', 6000) + if(r(i, 'x', 6) = 0, r(i, 'y', 14000), 0)) / 100 AS avg_glucose_level,
  if(r(i, 'n', 25) = 0, NULL, (170 + r(i, 'b', 130) + r(i, 'c', 130)) / 10) AS bmi,
  pick(i, 's', ['never smoked', 'never smoked', 'formerly smoked', 'smokes', 'Unknown']) AS smoking_status,
  (r(i, 'o', 500) < age - 15 + 50 * hypertension + 40 * heart_disease)::INTEGER AS stroke
FROM range(1200) t(i) ORDER BY i;
