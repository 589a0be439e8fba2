-- Electricity output, one row for each country, year and source.
CREATE TABLE generation AS
SELECT ['Germany', 'France', 'Spain', 'Italy', 'Poland', 'Sweden'][c] AS Country, (2005 + y)::INTEGER AS "Year",
  ['Coal', 'Gas', 'Nuclear', 'Hydro', 'Wind', 'Solar', 'Bioenergy'][s] AS Source,
  if(s > 3, 'Renewable', if(s = 3, 'Nuclear', 'Fossil')) AS Category,
  round((40 + r(c * 9 + s, 'b', 120)) / 100 * [130 - y * 5, 70 + y, 90 - y, 40, 8 + y * 4, 1 + y * y / 7, 6 + y][s]
    * (0.9 + r(i, 'n', 200) / 1000), 2) AS generation_twh,
  round(generation_twh / [4.6, 3.5, 7.2, 3.1, 2.3, 1.1, 5][s] * (0.9 + r(i, 'c', 200) / 1000), 2) AS capacity_gw,
  round(generation_twh * [0.92, 0.45, 0.005, 0.02, 0.011, 0.04, 0.21][s], 3) AS emissions_mtco2
FROM (SELECT c, y, s, c * 1000 + y * 10 + s AS i FROM range(1, 7) a(c), range(21) b(y), range(1, 8) d(s)) ORDER BY i;
