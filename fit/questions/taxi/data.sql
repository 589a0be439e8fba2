-- City taxi trips, one row for each ride.
CREATE TABLE trips AS
SELECT 1 + r(i, 'v', 2) AS VendorID, TIMESTAMP '2026-01-01' + to_minutes(r(i, 't', 151 * 1440)) AS tpep_pickup_datetime,
  tpep_pickup_datetime + to_minutes(3 + k // 35 + r(i, 'm', 12)) AS tpep_dropoff_datetime,
  pick(i, 'p', [1, 1, 1, 1, 2, 2, 3, 4, 5]) AS passenger_count, k / 100 AS trip_distance,
  z[1 + r(i, 'a', 8)] AS pickup_zone, z[1 + r(i, 'b', 8)] AS dropoff_zone,
  pick(i, 'y', ['Credit card', 'Credit card', 'Credit card', 'Cash']) AS payment_type,
  (3 + k * 0.031 + r(i, 'f', 300) / 100)::DECIMAL(7, 2) AS fare_amount,
  if(payment_type = 'Cash', 0, fare_amount * r(i, 'i', 30) / 100)::DECIMAL(7, 2) AS tip_amount,
  if(r(i, 'o', 9) = 0, 6.94, 0)::DECIMAL(7, 2) AS tolls_amount, fare_amount + tip_amount + tolls_amount AS total_amount
FROM (SELECT i, 40 + r(i, 'k', 400) + if(r(i, 'l', 6) = 0, r(i, 'x', 1800), 0) AS k,
  ['JFK Airport', 'Midtown', 'SoHo', 'Harlem', 'Astoria', 'Chelsea', 'Williamsburg', 'East Village'] AS z
  FROM range(1800) t(i)) ORDER BY 2, i;
