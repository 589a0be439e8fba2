-- A CRM's export of sales deals, open and closed.
CREATE TABLE deals AS
SELECT 'D-' || (2000 + i) AS "Deal ID",
  pick(a, 'x', ['Apex', 'Birch', 'Cobalt', 'Delta', 'Ember', 'Flint', 'Granite', 'Harbor']) || ' ' ||
    ['Health', 'Bank', 'Stores', 'Labs', 'Freight'][1 + a % 5] AS "Account Name",
  ['Healthcare', 'Finance', 'Retail', 'Technology', 'Logistics'][1 + a % 5] AS "Industry",
  person(20 + r(i, 'o', 8)) AS "Deal Owner", pick(i, 'r', ['EMEA', 'AMER', 'AMER', 'APAC']) AS "Region",
  pick(i, 'l', ['Referral', 'Website', 'Outbound', 'Trade Show', 'Partner']) AS "Lead Source",
  pick(i, 'y', ['New Business', 'New Business', 'Renewal', 'Upsell']) AS "Deal Type",
  DATE '2024-01-01' + r(i, 'c', 896) AS "Create Date",
  if(r(i, 'k', 7) > 0 AND "Create Date" + took < DATE '2026-06-15', "Create Date" + took, NULL) AS "Close Date",
  if("Close Date" IS NULL, pick(i, 's', ['Discovery', 'Proposal', 'Negotiation']),
    pick(i, 'w', ['Closed Won', 'Closed Lost'])) AS "Stage",
  2000 + 10 * r(i, 'm', 9800) AS "Amount ($)",
  CASE "Stage" WHEN 'Closed Won' THEN 100 WHEN 'Closed Lost' THEN 0 ELSE 10 + 10 * r(i, 'p', 8) END AS "Probability %",
  if("Stage" = 'Closed Lost', pick(i, 'z', ['Price', 'Price', 'Timing', 'No Budget', 'Competitor']), NULL)
    AS "Lost Reason",
  pick(i, 't', [12, 12, 24, 36]) AS "Term (mos)", if(r(i, 'd', 3) = 0, 'No', 'Yes') AS "Demo Done"
FROM (SELECT i, r(i, 'a', 90) AS a, 7 + r(i, 'n', 120) AS took FROM range(900) t(i));
