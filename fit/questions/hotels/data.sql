-- A made-up hotel group: hotels, room types, guests, bookings, extras and reviews.

CREATE TABLE hotels AS SELECT i::INT AS id,
  ['The Alcove', 'Miramar', 'Casa Azul', 'The Regent', 'Belvedere', 'Palm Court', 'Villa Serena'][i] AS name,
  ['Lisbon', 'Porto', 'Lisbon', 'Madrid', 'Rome', 'Malaga', 'Florence'][i] AS city,
  ['Portugal', 'Portugal', 'Portugal', 'Spain', 'Italy', 'Spain', 'Italy'][i] AS country,
  [4, 4, 3, 5, 5, 3, 4][i] AS stars, [48, 62, 30, 110, 85, 54, 26][i] AS room_count,
  resident(470 + i) AS general_manager, i IN (2, 4, 5) AS has_spa
FROM range(1, 8) t(i);
CREATE TABLE room_types AS SELECT i::INT AS id, ['Standard', 'Superior', 'Deluxe', 'Family', 'Suite'][i] AS name,
  [2, 2, 3, 5, 4][i] AS max_guests, [110, 140, 185, 210, 340][i] AS rack_rate FROM range(1, 6) t(i);
CREATE TABLE guests AS SELECT i::INT AS id, resident(i) AS name,
  lower(replace(name, ' ', '.')) || '@example.com' AS email,
  pick(i, 'from', ['Germany', 'Germany', 'France', 'United Kingdom', 'Canada', 'Brazil', 'Japan']) AS nationality,
  pick(i, 'tier', ['none', 'none', 'none', 'silver', 'silver', 'gold', 'platinum']) AS loyalty_tier
FROM range(1, 461) t(i);
CREATE TABLE bookings AS SELECT i::INT AS id, pick(i, 'hotel', [1, 1, 2, 2, 3, 4, 4, 4, 5, 5, 6, 7]) AS hotel_id,
  1 + r(i, 'guest', 100 + r(i, 'loyal', 355)) AS guest_id, t.id AS room_type_id,
  pick(i, 'via', ['website', 'website', 'phone', 'Booking.com', 'Booking.com', 'Expedia', 'travel agent']) AS channel,
  pick(i, 'why', ['leisure', 'leisure', 'business']) AS purpose, day_from(i, 'in', DATE '2024-01-05') AS check_in,
  greatest(check_in - r(i, 'lead', 90), DATE '2024-01-01') AS booked_on, 1 + r(i, 'n', 2 + r(i, 'long', 10)) AS nights,
  1 + r(i, 'adults', 2) AS adults, r(i, 'kids', max_guests - 1) AS children,
  CASE WHEN r(i, 'end', 25) < 4 THEN 'cancelled' WHEN r(i, 'end', 25) = 4 THEN 'no-show'
    WHEN check_in + nights > DATE '2026-06-14' THEN 'in house' ELSE 'checked out' END AS status,
  if(status = 'checked out', check_in + nights, NULL) AS check_out,
  if(status = 'cancelled', booked_on + r(i, 'off', check_in - booked_on + 1), NULL) AS cancelled_on,
  (nights * rack_rate * (700 + r(i, 'rate', 600)) / 1000)::DECIMAL(9, 2) AS room_amount,
  (room_amount * if(channel IN ('website', 'phone'), 0, 0.15))::DECIMAL(9, 2) AS commission
FROM range(1, 4801) s(i) JOIN room_types t ON t.id = pick(i, 'room', [1, 1, 1, 2, 2, 3, 3, 4, 5]) ORDER BY i;
CREATE TABLE extras AS SELECT i::INT AS id, b.id AS booking_id, check_in + r(i, 'day', nights) AS charged_on,
  pick(i, 'what', ['restaurant', 'restaurant', 'bar', 'minibar', 'parking', 'laundry',
    if(hotel_id IN (2, 4, 5), 'spa', 'bar')]) AS category, ((500 + r(i, 'eur', 14000)) / 100)::DECIMAL(9, 2) AS amount
FROM range(1, 5001) t(i) JOIN bookings b ON b.id = 1 + r(i, 'stay', 4800) WHERE status = 'checked out' ORDER BY i;
CREATE TABLE reviews AS SELECT row_number() OVER (ORDER BY b.id)::INT AS id, b.id AS booking_id,
  check_out + r(b.id, 'wrote', 6) AS reviewed_on, pick(b.id, 'site', ['Google', 'Tripadvisor', 'survey']) AS site,
  10 - r(b.id, 'score', 2 + r(b.id, 'mood', 8)) AS score, 10 - r(b.id, 'clean', 5) AS cleanliness_score,
  r(b.id, 'reply', 5) < 3 AS responded
FROM bookings b WHERE r(b.id, 'review', 5) < 2 AND reviewed_on < DATE '2026-06-15' ORDER BY b.id;
