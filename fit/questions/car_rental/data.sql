-- A car rental firm: vehicles, customers, rentals and workshop jobs.
CREATE TABLE vehicles AS
SELECT i + 1 AS vehicle_id, 'KX' || (100 + i) AS plate,
  ['Toyota', 'Fiat', 'Ford', 'Volkswagen', 'Toyota', 'Kia', 'BMW', 'Ford'][m] AS make,
  ['Yaris', 'Panda', 'Focus', 'Golf', 'RAV4', 'Sportage', 'X5', 'Transit'][m] AS model,
  ['Economy', 'Economy', 'Compact', 'Compact', 'SUV', 'SUV', 'Luxury', 'Van'][m] AS category,
  2020 + r(i, 'y', 5) AS model_year, pick(i, 'f', ['petrol', 'petrol', 'diesel', 'hybrid']) AS fuel_type,
  8000 + r(i, 'o', 120000) AS odometer_km, [34, 29, 44, 47, 68, 62, 135, 79][m]::DECIMAL(6, 2) AS daily_rate
FROM (SELECT i, 1 + r(i, 'm', 8) AS m FROM range(200) t(i));
CREATE TABLE customers AS
SELECT i + 1 AS customer_id, person(i) AS customer_name,
  pick(i, 'c', ['Ireland', 'Ireland', 'France', 'Germany', 'Spain', 'Canada']) AS country,
  pick(i, 't', ['leisure', 'leisure', 'business']) AS customer_type, 21 + r(i, 'a', 55) AS age FROM range(420) t(i);
CREATE TABLE rentals AS
SELECT 10001 + i AS rental_id, 1 + r(i, 'c', 420) AS customer_id, vehicle_id,
  pick(i, 'b', ['Airport', 'Airport', 'City Centre', 'Harbour', 'Rail Station']) AS pickup_branch, d AS pickup_date,
  d + days AS due_date, if(back < DATE '2026-06-15', back, NULL) AS return_date,
  if(return_date IS NULL, NULL, days * (40 + r(i, 'k', 160))) AS km_driven, r(i, 'n', 5) < 2 AS insurance_added,
  (days * (daily_rate + if(insurance_added, 12.5, 0)))::DECIMAL(8, 2) AS total_amount,
  if(return_date IS NULL, 'on_rent', 'returned') AS status
FROM (SELECT i, DATE '2024-01-01' + (i * 896 // 1400)::INTEGER AS d, 1 + r(i, 'd', 12) AS days,
  d + days + if(r(i, 'l', 9) = 0, 1 + r(i, 'z', 3), 0) AS back FROM range(1400) t(i))
JOIN vehicles ON vehicle_id = 1 + i % 25 + 25 * r(i, 'v', 8) ORDER BY i;
CREATE TABLE maintenance AS
SELECT i + 1 AS maintenance_id, 1 + r(i, 'mv', 200) AS vehicle_id, DATE '2024-01-01' + r(i, 'md', 895) AS service_date,
  pick(i, 'mt', ['oil change', 'oil change', 'tyres', 'brakes', 'bodywork']) AS service_type,
  (60 + r(i, 'mc', 70000) / 100)::DECIMAL(7, 2) AS cost FROM range(450) t(i);
