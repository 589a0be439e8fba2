-- A film list with ratings and box office, one row for each film.
CREATE TABLE movies AS
SELECT ['Silent', 'Broken', 'Golden', 'Hidden', 'Crimson', 'Frozen', 'Wild', 'Distant', 'Burning', 'Hollow', 'Iron',
    'Paper', 'Velvet', 'Bitter', 'Electric', 'Savage', 'Gentle'][1 + i % 17] || ' ' ||
  ['River', 'Empire', 'Garden', 'Signal', 'Harbor', 'Promise', 'Kingdom', 'Mirror', 'Horizon', 'Orchard', 'Voyage',
    'Witness', 'Tide', 'Crown', 'Canyon', 'Letter', 'Storm', 'Circus', 'Island'][1 + i % 19] AS Title,
  pick(i, 'g', ['Drama', 'Drama', 'Comedy', 'Action', 'Horror', 'Sci-Fi', 'Animation', 'Thriller']) AS Genre,
  pick(i, 'd', ['Ava', 'Marco', 'Lena', 'Kenji', 'Omar']) || ' ' ||
    pick(i, 'e', ['Lindqvist', 'Okoye', 'Brandt', 'Serrano']) AS Director, 1990 + r(i, 'y', 36) AS Released_Year,
  pick(i, 'c', ['G', 'PG', 'PG-13', 'PG-13', 'R', 'R']) AS Certificate, 80 + r(i, 'r', 95) AS "Runtime (Minutes)",
  if(i = 77, 9.3, (40 + r(i, 'a', 26) + r(i, 'b', 26)) / 10) AS IMDB_Rating,
  if(r(i, 'n', 10) = 0, NULL, (IMDB_Rating * 8)::INTEGER + r(i, 'm', 25)) AS Meta_score,
  2000 + r(i, 'v', 900000) AS No_of_Votes, (2 + r(i, 'u', 150)) * 1000000 AS Budget,
  Budget // 1000 * (200 + r(i, 'o', 4000)) AS Gross
FROM range(323) t(i) ORDER BY i;
