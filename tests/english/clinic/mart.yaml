# A mart with metrics, synonyms and roles. data.sql also makes two views, v and l, which only the gold queries read:
# completed visits, and their lines, with everything joined.
martlet: 1
source: data.sql
today: 2026-02-18
fiscal_year_start: 4
tables:
  clinics: {key: [id], label: name}
  doctors:
    key: [id]
    label: last_name
    time: hired_on
    columns:
      salary: {unit: GBP}
  patients:
    key: [id]
    label: name
    time: registered_on
    columns:
      passport: {hidden: true}
  treatments:
    key: [id]
    label: name
    synonyms: [procedures]
    columns:
      list_price_cents: {unit: GBP, minor_units: 2}
  visits:
    key: [id]
    synonyms: [appointments]
    time: held_at
    filter: status = 'completed'
    columns:
      status: {values: {completed: [], cancelled: [called off], no_show: [missed]}}
      channel: {values: [phone, web, walk-in], null_label: Other}
      fee_cents: {unit: GBP, minor_units: 2}
      cost_cents: {unit: GBP, minor_units: 2}
      duration_minutes: {agg: sum}
  visit_lines:
    key: [id]
    synonyms: [appointment items]
    columns:
      price_cents: {unit: GBP, minor_units: 2}
joins:
  - {from: doctors.clinic_id, to: clinics.id}
  - {from: doctors.supervisor_id, to: doctors.id, name: supervisor}
  - {from: visits.patient_id, to: patients.id}
  - {from: visits.doctor_id, to: doctors.id}
  - {from: visit_lines.visit_id, to: visits.id}
  - {from: visit_lines.treatment_id, to: treatments.id}
metrics:
  revenue: {table: visit_lines, sql: sum(quantity * price_cents), synonyms: [spend]}
  units_sold: {table: visit_lines, sql: sum(quantity)}
  visit_count: {table: visits, sql: count(*), synonyms: [number of appointments]}
  fee_margin: {table: visits, sql: sum(fee_cents - cost_cents)}
  total_fees: {table: visits, sql: sum(fee_cents)}
  margin_rate: {formula: fee_margin / total_fees, format: percent}
  active_patients: {table: visits, sql: count(DISTINCT patient_id), requires: [time_window]}
dimensions:
  age_band: {table: patients, sql: "CASE WHEN age < 40 THEN 'younger' WHEN age < 65 THEN 'middle' ELSE 'senior' END"}
segments:
  long_visits: {table: visits, where: duration_minutes >= 400}
ambiguous:
  throughput: {between: [visit_count, units_sold], missing: throughput_definition}
verified:
  - {question: "Who are our regulars?", sql: "SELECT patient_id FROM visits GROUP BY 1 HAVING count(*) > 15"}
default_role: owner
roles:
  owner: {}
  reception:
    deny: [doctors.salary, visits.cost_cents]
    mask: [patients.email]
  auditor:
    approve: [patients.city]
  local:
    rows:
      patients: "city = :city"
