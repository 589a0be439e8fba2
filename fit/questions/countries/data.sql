-- Country indicators, one row for each country and year.
CREATE TABLE indicators AS
SELECT ['Nigeria', 'Kenya', 'Egypt', 'India', 'China', 'Japan', 'Vietnam', 'Brazil', 'Mexico', 'United States',
    'Germany', 'Poland', 'United Kingdom', 'Australia'][c] AS country,
  CASE WHEN c < 4 THEN 'Africa' WHEN c < 8 THEN 'Asia' WHEN c < 11 THEN 'Americas' WHEN c < 14 THEN 'Europe'
    ELSE 'Oceania' END AS continent, (2000 + y)::INTEGER AS year,
  round([48, 53, 67, 63, 71, 80, 71, 69, 73, 76, 77, 73, 77, 79][c] + y * (0.3 - c * 0.012)
    + r(c * 99 + y, 'l', 600) / 1000, 3) AS lifeExp,
  ([122, 31, 70, 1050, 1260, 127, 79, 175, 98, 282, 82, 38, 59, 19][c] * 1e6 * pow(1
    + [25, 24, 19, 13, 5, -1, 10, 9, 12, 8, 1, -2, 6, 14][c] / 1000, y))::BIGINT + r(c * 99 + y, 'p', 9000) AS pop,
  round([15, 12, 41, 18, 30, 290, 17, 80, 105, 400, 310, 115, 300, 315][c] * 100
    * pow(1.01 + r(c, 'g', 25) / 1000, y) * (0.97 + r(c * 99 + y, 'n', 60) / 1000), 2) AS gdpPercap
FROM range(1, 15) a(c), range(25) b(y) ORDER BY country, year;
