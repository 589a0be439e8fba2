bike_hire:
  target: test
  outputs:
    test:
      type: duckdb
      path: "{{ env_var('BIKE_HIRE_DATABASE') }}"
