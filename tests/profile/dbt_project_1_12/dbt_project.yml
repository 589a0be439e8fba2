# A bicycle hire scheme, small enough to check by eye. The import tests build it with dbt-duckdb.
name: bike_hire
version: "1.0.0"
profile: bike_hire
flags:
  send_anonymous_usage_stats: false
models:
  bike_hire:
    +materialized: table
seeds:
  bike_hire:
    +schema: raw
