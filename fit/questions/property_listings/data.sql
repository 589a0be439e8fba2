-- A real estate brokerage's listing export.
CREATE TABLE listings AS
SELECT 'ML' || (81000 + i) AS "MLS #",
  (10 + i) || ' ' || pick(i, 's', ['Oak St', 'Maple Ave', 'Cedar Ln', 'Lake Rd', 'Hill Dr']) AS "Address",
  pick(i, 'n', ['Downtown', 'Riverside', 'Westfield', 'Old Town', 'Northgate', 'Fairview']) AS "Neighborhood",
  pick(i, 't', ['Single Family', 'Single Family', 'Condo', 'Townhouse']) AS "Prop Type",
  1 + r(i, 'b', 5) AS "Beds", (1 + r(i, 'h', 5) / 2)::DOUBLE AS "Baths",
  450 + 300 * "Beds" + r(i, 'q', 1100) AS "SqFt", 1925 + r(i, 'y', 99) AS "Yr Built",
  100 * ("SqFt" * (170 + r(i, 'p', 220)) // 100) AS "List Price", DATE '2024-01-01' + r(i, 'd', 896) AS "List Date",
  if(r(i, 'k', 10) < 7 AND "List Date" + took < DATE '2026-06-15', "List Date" + took, NULL) AS "Sold Date",
  if("Sold Date" IS NULL, pick(i, 'u', ['Active', 'Active', 'Pending', 'Withdrawn']), 'Sold') AS "Status",
  if("Status" = 'Sold', "List Price" * (91 + r(i, 'z', 15)) // 100, NULL) AS "Sold Price",
  if("Prop Type" = 'Single Family', NULL, 120 + r(i, 'o', 480)) AS "HOA/mo",
  if(r(i, 'l', 5) = 0, 'Y', 'N') AS "Pool YN", r(i, 'g', 3) AS "Garage Spaces", person(r(i, 'a', 10)) AS "List Agent"
FROM (SELECT i, 8 + r(i, 'm', 130) AS took FROM range(800) t(i));
