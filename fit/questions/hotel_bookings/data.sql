-- A hotel's reservation export; cancellations and no-shows earn no revenue.
CREATE TABLE reservations AS
SELECT 'R' || (40000 + i) AS "Conf No", person(g) AS "Guest Name",
  pick(g, 'n', ['UK', 'UK', 'Germany', 'France', 'USA', 'Spain', 'Japan']) AS "Guest Country",
  arrive - r(i, 'l', 90) AS "Booked On", arrive AS "Check-in",
  least(arrive + 1 + r(i, 'k', 7), DATE '2026-06-14') AS "Check-out", ("Check-out" - arrive)::INTEGER AS "Nights",
  pick(i, 't', ['Standard', 'Standard', 'Deluxe', 'Family', 'Suite']) AS "Room Type",
  1 + r(i, 'a', 3) AS "Adults", pick(i, 'c', [0, 0, 0, 1, 2]) AS "Children",
  pick(i, 'h', ['Direct', 'Direct', 'Booking.com', 'Booking.com', 'Expedia', 'Travel Agent']) AS "Source",
  pick(i, 's', ['Checked Out', 'Checked Out', 'Checked Out', 'Checked Out', 'Checked Out', 'Checked Out',
    'Cancelled', 'Cancelled', 'No Show']) AS "Res Status",
  (70 + r(i, 'r', 11000) / 100 + if("Room Type" = 'Suite', 120, 0))::DECIMAL(8, 2) AS "Rate/Night",
  if("Res Status" = 'Checked Out', "Nights" * "Rate/Night", 0)::DECIMAL(10, 2) AS "Room Rev (EUR)",
  if(r(i, 'b', 5) < 3, 'Yes', 'No') AS "Breakfast Incl",
  if("Res Status" = 'Checked Out' AND r(i, 'v', 2) = 0, 4 + r(i, 'w', 7), NULL) AS "Review Score"
FROM (SELECT i, r(i, 'g', 440) AS g, DATE '2024-04-01' + r(i, 'd', 804) AS arrive FROM range(1500) t(i));
