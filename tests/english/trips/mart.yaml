# One flat table, with no more than `init` would write.
martlet: 1
source: data.sql
today: 2026-02-18
tables:
  trips:
    key: [trip_id]
    time: trip_date
    columns: {fare_amount: {agg: sum}, tip: {agg: sum}, distance_km: {agg: sum}, passenger_count: {agg: sum}}
