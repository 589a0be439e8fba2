-- An epidemic by region and day, with daily counts and running totals.
CREATE TABLE outbreak AS
SELECT DATE '2025-11-01' + d::INTEGER AS date,
  ['Northshore', 'Eastvale', 'Capital District', 'Lakeland', 'Westmoor', 'South Coast', 'Highlands'][g] AS region,
  ((300 + g * 40) * exp(-pow((d - 60 - g * 6) / 35, 2)) + r(g * 999 + d, 'c', 60))::INTEGER AS new_cases,
  (sum(new_cases) OVER w)::INTEGER AS total_cases,
  r(g * 999 + d, 'd', 2 + new_cases // 35) AS new_deaths, (sum(new_deaths) OVER w)::INTEGER AS total_deaths,
  new_cases * 7 + 200 + r(g * 999 + d, 't', 900) AS new_tests,
  new_cases // 3 + r(g * 999 + d, 'h', 25) AS hosp_patients, hosp_patients // 7 AS icu_patients,
  [820000, 1150000, 3400000, 640000, 1900000, 2250000, 710000][g] AS population
FROM range(1, 8) a(g), range(212) b(d) WINDOW w AS (PARTITION BY g ORDER BY d) ORDER BY date, region;
