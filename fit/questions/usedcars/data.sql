-- Used car adverts, one row for each car.
CREATE TABLE listings AS
SELECT (5001 + i)::INTEGER AS listing_id, ['Ford', 'Toyota', 'BMW', 'Volkswagen', 'Audi', 'Hyundai'][m // 2 + 1]
    AS make,
  ['Fiesta', 'Focus', 'Yaris', 'Corolla', '3 Series', 'X5', 'Polo', 'Golf', 'A3', 'Q5', 'i10',
    'Tucson'][m + 1] AS model,
  2010 + r(i, 'y', 16) AS year, (2026 - year) * (5000 + r(i, 'k', 12000)) AS km_driven,
  ([17, 22, 18, 26, 39, 62, 19, 26, 30, 48, 13, 29][m + 1] * pow(0.89, 2026 - year)
    * (850 + r(i, 'p', 300)))::INTEGER AS selling_price,
  pick(i, 'f', ['Petrol', 'Petrol', 'Diesel', 'Diesel', 'Hybrid']) AS fuelType,
  pick(i, 't', ['Manual', 'Manual', 'Automatic']) AS transmission,
  pick(i, 'e', [1.0, 1.2, 1.6, 2.0, 3.0]) AS engineSize, round(72 - engineSize * 12 + r(i, 'g', 120) / 10, 1) AS mpg,
  pick(i, 's', ['Dealer', 'Dealer', 'Individual']) AS seller_type, 1 + r(i, 'o', 4) AS prev_owners
FROM (SELECT i, r(i, 'm', 12) AS m FROM range(900) t(i)) ORDER BY i;
