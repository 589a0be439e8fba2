{{ config(alias='fct_rides') }}
select ride_no, origin, rider, started_on, plan, minutes, fare_cents from {{ ref('raw_rides') }}
