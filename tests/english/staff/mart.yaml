martlet: 1
name: staff
source: data.sql
today: 2026-02-15
tables:
  employees:
    key: [employee_id]
    label: full_name
    time: hire_date
    columns:
      office: {values: [Hull, Leeds, York]}
      age: {agg: average}
      sick_days: {agg: sum}
      training_days: {agg: sum}
      happiness_score: {agg: average}
      pension: {values: [Basic, Full, None]}
      graduation_year: {agg: none}
