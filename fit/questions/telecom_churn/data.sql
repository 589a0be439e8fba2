-- A telecom company's customer list with a churn flag, one row for each customer.
CREATE TABLE customers AS
SELECT 'C-' || (10001 + i) AS CustomerID, pick(i, 'g', ['Male', 'Female']) AS Gender, 18 + r(i, 'a', 64) AS Age,
  (Age >= 65)::INTEGER AS SeniorCitizen, pick(i, 'st', ['Texas', 'Texas', 'Ohio', 'Florida', 'Nevada']) AS State,
  DATE '2024-01-01' + age_days AS SignupDate,
  if(gone, 1 + r(i, 't', (895 - age_days) // 31), (895 - age_days) // 31) AS TenureMonths,
  ['Month-to-month', 'One year', 'Two year'][k] AS Contract, ['Fiber optic', 'DSL', 'No'][n] AS InternetService,
  if(n < 3 AND r(i, 'tv', 2) = 0, 'Yes', 'No') AS StreamingTV, pick(i, 'pb', ['Yes', 'Yes', 'No']) AS PaperlessBilling,
  pick(i, 'p', ['Electronic check', 'Mailed check', 'Bank transfer', 'Credit card']) AS PaymentMethod,
  ([75, 45, 18][n] + r(i, 'm', 3500) / 100)::DECIMAL(6, 2) AS MonthlyCharges,
  (MonthlyCharges * TenureMonths)::DECIMAL(8, 2) AS TotalCharges, r(i, 's', if(gone, 8, 5)) AS SupportCalls,
  if(gone, 'Yes', 'No') AS Churn,
  if(gone, pick(i, 'w', ['Competitor', 'Competitor', 'Price', 'Network quality', 'Moved']), NULL) AS ChurnReason
FROM (SELECT i, r(i, 'd', 860) AS age_days, pick(i, 'k', [1, 1, 2, 3]) AS k, pick(i, 'n', [1, 1, 2, 2, 3]) AS n,
  r(i, 'c', 100) < [40, 14, 6][k] AS gone FROM range(1200) t(i));
