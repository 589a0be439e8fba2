-- A shipping platform's export of parcels sent from three depots.
CREATE TABLE shipments AS
SELECT 'TRK' || (900000 + i) AS "Tracking No", pick(i, 'c', ['DHL', 'DHL', 'UPS', 'DPD', 'GLS']) AS "Carrier",
  pick(i, 's', ['Standard', 'Standard', 'Express', 'Economy']) AS "Service Level",
  pick(i, 'o', ['Venlo', 'Kassel', 'Lille']) AS "Origin Depot",
  ['Berlin', 'Munich', 'Paris', 'Lyon', 'Madrid', 'Valencia', 'Milan', 'Rome'][1 + d] AS "Dest City",
  ['Germany', 'France', 'Spain', 'Italy'][1 + d // 2] AS "Dest Country",
  DATE '2025-01-01' + r(i, 't', 530) AS "Ship Date",
  least("Ship Date" + if("Service Level" = 'Express', 3, 6), DATE '2026-06-14') AS "Promised Date",
  "Ship Date" + 1 + r(i, 'k', if("Service Level" = 'Express', 4, 8)) AS "Delivered Date",
  CASE WHEN "Delivered Date" > DATE '2026-06-14' THEN 'In Transit' WHEN r(i, 'u', 40) = 0 THEN 'Lost'
    WHEN r(i, 'v', 16) = 0 THEN 'Returned to Sender' ELSE 'Delivered' END AS "Status",
  (0.1 + r(i, 'w', 2900) / 100)::DECIMAL(5, 2) AS "Weight (kg)",
  (4 + "Weight (kg)" * 0.5 + r(i, 'p', 1400) / 100)::DECIMAL(7, 2) AS "Freight Cost EUR",
  if("Status" IN ('In Transit', 'Lost'), 0, pick(i, 'a', [1, 1, 1, 1, 2, 3])) AS "Attempts",
  r(i, 'g', 4) = 0 AS "Signature Req", if(r(i, 'm', 22) = 0, 'Y', 'N') AS "Damaged"
FROM (SELECT i, r(i, 'd', 8) AS d FROM range(1500) t(i));
UPDATE shipments SET "Delivered Date" = NULL WHERE "Status" <> 'Delivered';
