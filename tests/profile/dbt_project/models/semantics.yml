semantic_models:
  - name: docks
    model: ref('docks')
    entities:
      - {name: dock, type: primary, expr: dock_no}
    dimensions:
      - {name: zone, type: categorical}
  - name: rides
    model: ref('rides')
    defaults: {agg_time_dimension: ride_date}
    entities:
      - {name: ride, type: primary, expr: ride_no}
      - {name: dock, type: foreign, expr: origin}
      - {name: rider, type: foreign}
    dimensions:
      - {name: ride_date, type: time, expr: started_on, type_params: {time_granularity: day}}
      - {name: plan, type: categorical}
      - {name: ride_length, type: categorical, expr: "case when minutes >= 30 then 'long' else 'short' end"}
    measures:
      - {name: fares, agg: sum, expr: fare_cents, description: What riders paid.}
      - {name: ride_count, agg: sum, expr: "1"}
      - {name: riders, agg: count_distinct, expr: rider}
      - {name: long_rides, agg: sum_boolean, expr: minutes >= 30}
  - name: dock_counts
    model: ref('dock_counts')
    primary_entity: dock_count
    defaults: {agg_time_dimension: counted_on}
    entities:
      - {name: dock, type: foreign}
    dimensions:
      - {name: counted_on, type: time, type_params: {time_granularity: day}}
    measures:
      - name: bikes_docked
        agg: sum
        expr: bikes
        non_additive_dimension: {name: counted_on, window_choice: max}

metrics:
  - {name: takings, label: Fare income, type: simple, type_params: {measure: fares}}
  - {name: trips, label: Trips, type: simple, type_params: {measure: ride_count}}
  - name: central_member_takings
    label: Central member takings
    type: simple
    type_params:
      measure: {name: fares, filter: "{{ Dimension('ride__plan') }} = 'member'"}
    filter: "{{ Dimension('dock__zone') }} = 'centre'"
  - {name: takings_per_trip, label: Takings per trip, type: ratio, type_params: {numerator: takings, denominator: trips}}
  - name: casual_share
    label: Casual share
    type: ratio
    type_params:
      numerator: {name: trips, filter: "{{ Dimension('ride__plan') }} = 'casual'", alias: casual_trips}
      denominator: trips
  - name: takings_after_levy
    label: Takings after levy
    type: derived
    type_params:
      expr: paid - 10 * trips
      metrics: [{name: takings, alias: paid}, {name: trips}]
  - name: takings_growth
    label: Takings growth
    type: derived
    type_params:
      expr: takings - earlier
      metrics: [{name: takings}, {name: takings, alias: earlier, offset_window: 1 month}]
  - {name: takings_to_date, label: Takings to date, type: cumulative, type_params: {measure: fares}}
  - name: rider_returns
    label: Rider returns
    type: conversion
    type_params:
      conversion_type_params: {entity: rider, calculation: conversions, base_measure: ride_count, conversion_measure: riders}
