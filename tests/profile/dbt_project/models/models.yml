version: 2
models:
  - name: docks
    description: One row per docking station.
    columns:
      - name: dock_no
        data_tests: [unique, not_null]
      - name: zone
        description: The fare zone.
        data_tests:
          - accepted_values:
              arguments: {values: [centre, outer, airport]}
  - name: rides
    description: "One row per ride: from \"undock\" to dock."
    columns:
      - name: ride_no
        data_tests: [unique, not_null]
      - name: origin
        data_tests:
          - relationships:
              arguments: {to: "ref('docks')", field: dock_no}
      - name: minutes
        data_tests:
          - unique:
              config: {where: "plan = 'casual'"}
  - name: dock_counts
    data_tests:
      - unique_combination_of_columns:
          arguments: {combination_of_columns: [dock, counted_on]}
  - name: days
    time_spine: {standard_granularity_column: date_day}
    columns:
      - {name: date_day, granularity: day}
