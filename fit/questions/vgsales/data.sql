-- Video game sales in millions of copies, one row for each game.
CREATE TABLE games AS
SELECT row_number() OVER (ORDER BY na + eu + jp + ot DESC, i)::INTEGER AS "Rank",
  ['Star', 'Dragon', 'Turbo', 'Shadow', 'Pixel', 'Mega', 'Neon', 'Jungle', 'Robo', 'Cosmic', 'Ninja', 'Thunder',
    'Crystal'][1 + i % 13] || ' ' || ['Quest', 'Kart', 'Legends', 'Arena', 'Tactics', 'Party', 'Rush', 'Saga',
    'Hunter', 'Island', 'League'][1 + i % 11] || ['', ' II', ' III', ' IV'][1 + i // 143] AS Name,
  pick(i, 'p', ['PS4', 'PS4', 'PS5', 'Switch', 'XOne', 'PC', '3DS']) AS Platform, 2012 + r(i, 'y', 14) AS "Year",
  pick(i, 'g', ['Action', 'Action', 'Sports', 'Shooter', 'Role-Playing', 'Racing', 'Puzzle']) AS Genre,
  pick(i, 'u', ['Nintendo', 'Electronic Arts', 'Ubisoft', 'Activision', 'Sega', 'Capcom']) AS Publisher,
  na AS NA_Sales, eu AS EU_Sales, jp AS JP_Sales, ot AS Other_Sales, na + eu + jp + ot AS Global_Sales,
  if(r(i, 'n', 8) = 0, NULL, 45 + r(i, 'c', 53)) AS Critic_Score
FROM (SELECT i, if(r(i, 'h', 12) = 0, 6, 1) AS f, (f * r(i, 'na', 200) / 100)::DECIMAL(6, 2) AS na,
  (f * r(i, 'eu', 140) / 100)::DECIMAL(6, 2) AS eu, (f * r(i, 'jp', 70) / 100)::DECIMAL(6, 2) AS jp,
  (f * r(i, 'ot', 35) / 100)::DECIMAL(6, 2) AS ot FROM range(572) t(i)) ORDER BY 1;
