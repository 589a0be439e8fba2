# The semantic spec of dbt 1.12, in which models hold their metrics and there are no measures.
models:
  - name: docks
    semantic_model: true
    columns:
      - {name: dock_no, entity: {name: dock, type: primary}}
      - {name: zone, dimension: categorical}
  - name: rides
    semantic_model: true
    agg_time_dimension: started_on
    columns:
      - {name: ride_no, entity: {name: ride, type: primary}}
      - {name: origin, entity: {name: dock, type: foreign}}
      - {name: rider, entity: {name: rider, type: foreign}}
      - {name: started_on, granularity: day, dimension: {type: time}}
      - {name: plan, dimension: categorical}
    metrics:
      - {name: takings, label: Fare income, type: simple, agg: sum, expr: fare_cents}
      - {name: trips, type: simple, agg: count, expr: 1}
      - {name: minutes, type: simple, agg: sum}
      - {name: member_takings, type: simple, agg: sum, expr: fare_cents, filter: "{{ Dimension('ride__plan') }} = 'member'"}
      - {name: outer_trips, type: simple, agg: count, expr: 1, filter: "{{ Dimension('dock__zone') }} = 'outer'"}
      - {name: slow_minutes, type: simple, agg: percentile, expr: minutes, percentile: 0.9, percentile_type: continuous}
      - {name: usual_fare, type: simple, agg: median, expr: fare_cents}
      - {name: levy, type: simple, agg: sum, expr: 10, hidden: true}
      - {name: longest_ride, type: simple, agg: max, expr: minutes, hidden: true}
  - name: dock_counts
    semantic_model: true
    primary_entity: dock_count
    agg_time_dimension: counted_on
    columns:
      - {name: dock, entity: foreign}
      - {name: counted_on, granularity: day, dimension: {type: time}}
    metrics:
      - {name: bike_days, type: simple, agg: sum, expr: bikes}
      - name: bikes_docked
        type: simple
        agg: sum
        expr: bikes
        non_additive_dimension: {name: counted_on, window_agg: max}
      - name: bikes_at_first
        type: simple
        agg: sum
        expr: bikes
        non_additive_dimension: {name: counted_on, window_agg: min}
      - name: bikes_last_seen
        type: simple
        agg: sum
        expr: bikes
        non_additive_dimension: {name: counted_on, window_agg: max, group_by: [dock]}
  - name: signups
    semantic_model: true
    agg_time_dimension: signed_up_on
    columns:
      - {name: signup_no, entity: {name: signup, type: primary}}
      - {name: rider, entity: {name: rider, type: foreign}}
      - {name: signed_up_on, granularity: day, dimension: {type: time}}
      - {name: offer, dimension: categorical}
    metrics:
      - {name: signups, type: simple, agg: count, expr: 1}
  - name: days
    time_spine: {standard_granularity_column: date_day}
    columns:
      - {name: date_day, granularity: day}

metrics:
  - {name: takings_after_levy, type: derived, expr: takings - levy, input_metrics: [{name: takings}, {name: levy}]}
  - {name: levy_per_trip, type: ratio, numerator: levy, denominator: trips}
  - name: takings_growth
    type: derived
    expr: takings - earlier
    input_metrics: [{name: takings}, {name: takings, alias: earlier, offset_window: 1 month}]
  - {name: takings_to_date, type: cumulative, input_metric: takings, period_agg: last}
  - {name: weekly_trips, type: cumulative, input_metric: trips, window: 7 days}
  - name: member_takings_this_month
    type: cumulative
    input_metric: takings
    grain_to_date: month
    period_agg: last
    filter: "{{ Dimension('ride__plan') }} = 'member'"
  - {name: signup_to_ride, type: conversion, entity: rider, calculation: conversion_rate, base_metric: signups, conversion_metric: trips, window: 7 days}
  - name: rides_on_the_offer
    type: conversion
    entity: rider
    calculation: conversions
    base_metric: signups
    conversion_metric: trips
    constant_properties: [{base_property: offer, conversion_property: plan}]
