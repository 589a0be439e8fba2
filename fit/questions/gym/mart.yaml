martlet: 1
name: gym
description: Members, visits, classes and payments of a chain of eight gyms, since January 2024.
source: data.duckdb
today: 2026-06-15

tables:
  clubs:
    description: The gyms of the chain.
    synonyms: [gyms, locations, sites, branches]
    key: id
    label: name
    columns:
      manager: {description: Who runs the club.}
      floor_sqft: {description: Floor area in square feet., synonyms: [size, square footage], agg: sum}
      has_pool: {description: The club has a swimming pool.}
  plans:
    description: Membership plans.
    synonyms: [membership types, tiers]
    key: id
    label: name
    columns:
      name: {values: [Basic, Plus, Premium, Student, Family]}
      monthly_fee: {synonyms: [price], unit: USD, agg: average}
  members:
    description: Everyone who has ever joined, including those who have cancelled.
    synonyms: [customers, memberships]
    key: id
    label: name
    display: [name, status, joined_on]
    time: joined_on
    columns:
      gender: {values: {female: [women], male: [men]}}
      age: {agg: average}
      lead_source:
        synonyms: [acquisition channel, source]
        values: {walk-in: [], referral: [referred], website: [online], instagram: [], corporate: []}
      joined_on: {synonyms: [join date], verbs: [joined, signed up]}
      cancelled_on: {verbs: [cancelled, left, churned], date_of: {status: cancelled}, nullable: true}
      status: {values: {active: [current], frozen: [paused, on hold], cancelled: [canceled, former]}}
      cancel_reason: {synonyms: [cancellation reason], values: [price, moved, injury, not using]}
  visits:
    description: One row for each time a member checks in, at any club.
    synonyms: [check-ins, workouts]
    key: id
    time: checked_in_at
    columns:
      checked_in_at: {verbs: [visited, checked in]}
      duration_minutes: {description: Minutes from check-in to check-out., synonyms: [visit length], agg: average}
      brought_guest: {description: The member came with a guest.}
  trainers:
    description: Staff who teach classes, at any club.
    synonyms: [instructors, coaches]
    key: id
    label: name
    time: hired_on
    columns:
      employment_type: {values: [full-time, part-time, freelance]}
      hourly_rate: {synonyms: [pay rate], unit: USD, agg: average}
      hired_on: {verbs: [hired]}
  class_sessions:
    description: One row for each scheduled group class. Cancelled ones do not count.
    synonyms: [classes, sessions]
    key: id
    time: starts_at
    filter: status = 'held'
    columns:
      class_type: {values: {yoga: [], spin: [cycling, spinning], HIIT: [], pilates: [], boxing: [], zumba: []}}
      status: {values: {held: [], cancelled: [canceled]}}
      capacity: {synonyms: [spots], agg: sum}
      booked: {description: Places booked., agg: sum}
      attended: {description: People who turned up., agg: sum}
      rating: {description: "The attendees' score, from 1 to 5.", agg: average}
  payments:
    description: Charges to members, credited to their home club. Failed and refunded ones are not revenue.
    synonyms: [transactions, charges]
    key: id
    time: paid_on
    filter: status = 'paid'
    columns:
      category:
        synonyms: [revenue stream]
        values:
          dues: [membership fees]
          personal training: [PT]
          merchandise: [merch, retail]
          locker rental: [lockers]
      amount: {unit: USD, agg: sum}
      method: {synonyms: [payment method], values: {card: [credit card], direct debit: [], cash: []}}
      status: {values: {paid: [successful], failed: [declined], refunded: []}}

joins:
  - {from: members.home_club_id, to: clubs.id}
  - {from: members.plan_id, to: plans.id}
  - {from: visits.member_id, to: members.id}
  - {from: visits.club_id, to: clubs.id}
  - {from: class_sessions.club_id, to: clubs.id}
  - {from: class_sessions.trainer_id, to: trainers.id}
  - {from: payments.member_id, to: members.id}

metrics:
  revenue: {synonyms: [sales, income, takings, spend], table: payments, sql: sum(amount), format: money}
  paying_members: {table: payments, sql: count(DISTINCT member_id)}
  revenue_per_member:
    description: Revenue for each member who paid in the period.
    synonyms: [arpm]
    formula: revenue / paying_members
    format: money
  active_members: {description: Active today., table: members, sql: count(*), where: status = 'active', time: none}
  new_members: {synonyms: [signups, joins, joiners], table: members, sql: count(*)}
  cancellations:
    synonyms: [leavers, churned members]
    table: members
    sql: count(*)
    where: status = 'cancelled'
    time: cancelled_on
  net_new_members: {synonyms: [net member growth], formula: new_members - cancellations}
  visit_count: {synonyms: [footfall, traffic], table: visits, sql: count(*)}
  unique_visitors: {table: visits, sql: count(DISTINCT member_id)}
  average_visit_length: {table: visits, sql: avg(duration_minutes)}
  classes_held: {table: class_sessions, sql: count(*)}
  class_attendance: {synonyms: [attendance, attendees], table: class_sessions, sql: sum(attended)}
  class_bookings: {synonyms: [bookings], table: class_sessions, sql: sum(booked)}
  class_capacity: {table: class_sessions, sql: sum(capacity), hidden: true}
  no_shows: {table: class_sessions, sql: sum(booked - attended)}
  no_show_rate: {formula: no_shows / class_bookings, format: percent}
  fill_rate: {synonyms: [occupancy, utilization], formula: class_attendance / class_capacity, format: percent}
  average_class_size: {formula: class_attendance / classes_held}
  average_rating: {table: class_sessions, sql: avg(rating)}

dimensions:
  age_group:
    table: members
    sql: CASE WHEN age < 30 THEN '18-29' WHEN age < 45 THEN '30-44' WHEN age < 60 THEN '45-59' ELSE '60+' END

segments:
  seniors: {table: members, where: age >= 60}
  fully_booked: {synonyms: [sold out], table: class_sessions, where: booked = capacity}
