CREATE OR REPLACE TEMP MACRO r(i, s, n) AS (hash(s || ':' || i::VARCHAR || 'x') % n::UBIGINT)::INTEGER;
CREATE OR REPLACE TEMP MACRO pick(i, s, xs) AS xs[1 + r(i, s, len(xs))];
CREATE TABLE freight_shipments AS SELECT
  'BL'||(7000+i) AS "BOL #",
  DATE '2026-06-14'-r(i,'fred',500) AS "ShipDate",
  pick(i,'frec',['Redline','Polar Freight','TransOak','BlueHaul']) AS "Carrier",
  pick(i,'frem',['Truck','Truck','Rail','Air']) AS "Mode",
  pick(i,'freo',['Chicago','Dallas','Atlanta','Reno']) AS "Origin",
  pick(i,'free',['Boston','Miami','Denver','Seattle','Phoenix']) AS "Dest City",
  (100+r(i,'frew',19901)) AS "Weight (lbs)",
  (200+r(i,'frek',2401)) AS "Miles",
  ("Miles"*(90+r(i,'fref',231))/100)::DECIMAL(12,2) AS "Freight Cost",
  ("Freight Cost"*0.12)::DECIMAL(12,2) AS "Fuel Surcharge",
  (1+r(i,'fret',9)) AS "TransitDays",
  pick(i,'fren',['Yes','Yes','Yes','No']) AS "OnTime"
FROM range(1400) t(i) ORDER BY i;
