-- League results, one row for each match (FTHG, FTAG: full-time goals; FTR: H, D or A).
CREATE TABLE matches AS
SELECT ['2023-24', '2024-25', '2025-26'][s + 1] AS Season,
  make_date(2023 + s, 8, 12) + (((a - h + 12) % 12 - 1) * 24 + h * 2)::INTEGER AS "Date",
  n[h] AS HomeTeam, n[a] AS AwayTeam, r(i, 'h', 3) + r(i, 'i', 2 + (12 - h) // 4) AS FTHG,
  r(i, 'a', 2) + r(i, 'b', 2 + (12 - a) // 4) AS FTAG,
  CASE WHEN FTHG > FTAG THEN 'H' WHEN FTHG < FTAG THEN 'A' ELSE 'D' END AS FTR,
  pick(i, 'r', ['M Oakes', 'A Tanner', 'P Doyle', 'S Reeve', 'C Marsh', 'J Whitlow']) AS Referee,
  FTHG + 4 + r(i, 's', 14) AS HomeShots, FTAG + 3 + r(i, 't', 12) AS AwayShots,
  r(i, 'y', 4) AS HomeYellow, r(i, 'z', 5) AS AwayYellow, 12000 + (12 - h) * 3500 + r(i, 'c', 9000) AS Attendance
FROM (SELECT s, h, a, s * 400 + h * 13 + a AS i, ['Arsenal', 'Liverpool', 'Man City', 'Chelsea', 'Newcastle',
    'Tottenham', 'Aston Villa', 'Brighton', 'Everton', 'Fulham', 'Wolves', 'Brentford'] AS n
  FROM range(3) x(s), range(1, 13) y(h), range(1, 13) z(a) WHERE h <> a) ORDER BY 2, 3;
