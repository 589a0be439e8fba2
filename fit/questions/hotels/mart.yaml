martlet: 1
name: hotels
description: Bookings, extras and reviews of a group of seven hotels, since January 2024.
source: data.duckdb
today: 2026-06-15

tables:
  hotels:
    description: The hotels of the group.
    synonyms: [properties, sites]
    key: id
    label: name
    columns:
      country: {values: {Portugal: [Portuguese], Spain: [Spanish], Italy: [Italian]}}
      stars: {description: Official star class., synonyms: [star rating], agg: none}
      room_count: {description: Rooms in the hotel., synonyms: [rooms, keys], agg: sum}
      general_manager: {synonyms: [GM, manager]}
      has_spa: {description: The hotel has a spa.}
  room_types:
    description: Room categories, the same in every hotel.
    synonyms: [room categories]
    key: id
    label: name
    columns:
      name: {values: [Standard, Superior, Deluxe, Family, Suite]}
      max_guests: {description: How many people the room sleeps., synonyms: [capacity], agg: none}
      rack_rate: {description: List price of a night., synonyms: [list price], unit: EUR, agg: average}
  guests:
    description: People with a guest profile.
    synonyms: [customers]
    key: id
    label: name
    columns:
      nationality:
        synonyms: [home country, source market]
        values:
          Germany: [German]
          France: [French]
          United Kingdom: [UK, British]
          Canada: [Canadian]
          Brazil: [Brazilian]
          Japan: [Japanese]
      loyalty_tier: {synonyms: [tier, loyalty level], values: [none, silver, gold, platinum]}
  bookings:
    description: One row for each reservation of one room, dated by arrival. Cancellations and no-shows earn nothing.
    synonyms: [reservations]
    key: id
    display: [id, check_in, nights, status, room_amount]
    time: check_in
    columns:
      channel:
        synonyms: [booking source]
        values: {website: [web], phone: [], Booking.com: [], Expedia: [], travel agent: [agency]}
      purpose: {synonyms: [trip type], values: {leisure: [holiday], business: [corporate]}}
      check_in: {synonyms: [arrival date], verbs: [arrived, checked in, stayed]}
      check_out: {synonyms: [departure date], verbs: [checked out, departed], nullable: true}
      booked_on: {synonyms: [booking date], verbs: [booked, made, reserved]}
      cancelled_on: {verbs: [cancelled], date_of: {status: cancelled}, nullable: true}
      nights: {agg: sum}
      adults: {agg: sum}
      children: {synonyms: [kids], agg: sum}
      status: {values: {checked out: [completed], in house: [], cancelled: [canceled], no-show: []}}
      room_amount: {description: Room price of the whole stay., synonyms: [booking value], unit: EUR, agg: sum}
      commission: {description: Owed to the channel if the guest stays., unit: EUR, agg: sum}
  extras:
    description: Charges to a stay besides the room.
    synonyms: [incidentals, ancillaries]
    key: id
    time: charged_on
    columns:
      category: {synonyms: [outlet], values: {restaurant: [dining], bar: [], minibar: [], parking: [], laundry: [], spa: []}}
      amount: {unit: EUR, agg: sum}
  reviews:
    description: At most one review for each stay.
    synonyms: [feedback]
    key: id
    time: reviewed_on
    columns:
      site: {synonyms: [review platform], values: [Google, Tripadvisor, survey]}
      score: {description: "Overall score, from 1 to 10.", synonyms: [rating], agg: average}
      cleanliness_score: {description: From 1 to 10., synonyms: [cleanliness], agg: average}
      responded: {description: The hotel has replied., synonyms: [replied]}

joins:
  - {from: bookings.hotel_id, to: hotels.id}
  - {from: bookings.guest_id, to: guests.id}
  - {from: bookings.room_type_id, to: room_types.id}
  - {from: extras.booking_id, to: bookings.id}
  - {from: reviews.booking_id, to: bookings.id}

metrics:
  room_revenue: {table: bookings, sql: sum(room_amount), where: &stayed "status IN ('checked out', 'in house')", format: money}
  extras_revenue: {synonyms: [ancillary revenue], table: extras, sql: sum(amount), format: money}
  revenue:
    description: Rooms and extras together.
    synonyms: [total revenue, sales, turnover]
    formula: room_revenue + extras_revenue
    format: money
  booking_count: {description: "Bookings of any status, by arrival date.", table: bookings, sql: count(*)}
  stays: {synonyms: [arrivals, check-ins], table: bookings, sql: count(*), where: *stayed}
  room_nights: {synonyms: [nights sold], table: bookings, sql: sum(nights), where: *stayed}
  adr: {label: Average daily rate, synonyms: [average room rate], formula: room_revenue / room_nights, format: money}
  average_length_of_stay: {synonyms: [alos, length of stay], formula: room_nights / stays}
  average_booking_value: {formula: room_revenue / stays, format: money}
  unique_guests: {table: bookings, sql: count(DISTINCT guest_id), where: *stayed}
  cancellations: {table: bookings, sql: count(*), where: status = 'cancelled', time: cancelled_on}
  cancellation_rate:
    description: The share of bookings due to arrive in the period that were cancelled.
    table: bookings
    sql: avg(CASE WHEN status = 'cancelled' THEN 1.0 ELSE 0 END)
    format: percent
  no_shows: {table: bookings, sql: count(*), where: status = 'no-show'}
  no_show_rate: {formula: no_shows / booking_count, format: percent}
  commission_paid: {table: bookings, sql: sum(commission), where: *stayed, format: money}
  average_lead_time: {description: Days from booking to arrival., synonyms: [booking window], table: bookings, sql: avg(check_in - booked_on)}
  average_score: {synonyms: [review score, guest satisfaction], table: reviews, sql: avg(score)}
  response_rate: {table: reviews, sql: avg(CASE WHEN responded THEN 1.0 ELSE 0 END), format: percent}

dimensions:
  lead_time: {description: Days from booking to arrival., table: bookings, sql: check_in - booked_on}

segments:
  direct: {synonyms: [direct bookings], table: bookings, where: "channel IN ('website', 'phone')"}
  ota: {synonyms: [OTAs, online travel agencies], table: bookings, where: "channel IN ('Booking.com', 'Expedia')"}
  loyalty_members: {synonyms: [members], table: guests, where: loyalty_tier <> 'none'}
  negative_reviews: {synonyms: [bad reviews], table: reviews, where: score <= 5}
