-- Restaurant inspections, one row for each visit; the score counts penalty points.
CREATE TABLE inspections AS
SELECT (700001 + i)::INTEGER AS "INSPECTION ID",
  ['Lucky', 'Golden', 'Corner', 'Sunset', 'Royal', 'Little', 'Blue', 'Happy', 'Union', 'Maple', 'Star'][1 + k % 11]
    || ' ' || ['Wok', 'Slice', 'Taqueria', 'Diner', 'Tandoor', 'Sushi', 'Bakehouse', 'Grill'][1 + k % 8] AS DBA,
  pick(k, 'b', ['Manhattan', 'Manhattan', 'Brooklyn', 'Queens', 'Bronx', 'Staten Island']) AS BORO,
  ['Chinese', 'Pizza', 'Mexican', 'American', 'Indian', 'Japanese', 'Bakery', 'American'][1 + k % 8]
    AS "CUISINE DESCRIPTION", DATE '2023-01-01' + r(i, 'd', 1255) AS "INSPECTION DATE",
  pick(i, 't', ['Routine', 'Routine', 'Routine', 'Re-inspection', 'Complaint']) AS "INSPECTION TYPE",
  r(i, 's', 14) + if(r(i, 'x', 3) = 0, r(i, 'y', 40), 0) AS SCORE,
  CASE WHEN SCORE < 14 THEN 'A' WHEN SCORE < 28 THEN 'B' ELSE 'C' END AS GRADE,
  if(SCORE < 2, NULL, pick(i, 'vi', ['Evidence of mice', 'Improper food temperature', 'Unclean surfaces',
    'No hand washing facility', 'Plumbing defect'])) AS "VIOLATION DESCRIPTION",
  if(SCORE > 10 AND r(i, 'c', 3) > 0, 'Y', 'N') AS "CRITICAL FLAG", if(SCORE > 27, 'Fail', 'Pass') AS RESULT
FROM (SELECT i, r(i, 'k', 88) AS k FROM range(950) t(i)) ORDER BY i;
