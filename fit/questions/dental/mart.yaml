martlet: 1
name: dental
description: Patients, appointments and payments of a group of dental clinics.
source: data.duckdb
today: 2026-06-15

tables:
  clinics:
    synonyms: [practices, surgeries, sites, locations]
    key: id
    label: name
    columns:
      name: {values: [Elm Street, Parkside, Hillcrest, Bayview]}
      city: {values: [Leeds, York, Hull]}
  dentists: {synonyms: [clinicians, doctors], key: id, label: name}
  patients:
    key: id
    label: name
    time: registered_on
    columns:
      age: {agg: average}
      cover: {synonyms: [patient type, funding], values: [NHS, private, insured]}
      referral_source: {synonyms: [source], values: {google: [], friend: [word of mouth], walk-in: [], facebook: []}}
      registered_on: {verbs: [registered, joined, signed up]}
  treatments:
    synonyms: [procedures, services]
    key: id
    label: name
    columns:
      name: {values: {check-up: [checkup, exam], cleaning: [hygiene], filling: [], root canal: [], crown: [], extraction: [], whitening: [], veneer: []}}
      category: {values: [preventive, restorative, surgical, cosmetic]}
      list_price: {synonyms: [price], unit: GBP, agg: average}
  appointments:
    description: One row for each booking. Only completed ones count, unless a status is asked for.
    synonyms: [visits, appts]
    key: id
    time: appointment_date
    filter: status = 'completed'
    columns:
      appointment_date: {verbs: [seen, visited, treated]}
      status: {values: {completed: [attended], no-show: [missed, DNA], cancelled: [canceled]}}
      duration_minutes: {synonyms: [appointment length], agg: average}
      fee: {unit: GBP, agg: sum}
      rating: {description: The patient's score from 1 to 5., synonyms: [satisfaction], agg: average}
  payments:
    key: id
    time: paid_on
    columns:
      amount: {unit: GBP, agg: sum}
      method: {synonyms: [payment method], values: [card, cash, bank transfer]}

joins:
  - {from: dentists.clinic_id, to: clinics.id}
  - {from: appointments.dentist_id, to: dentists.id}
  - {from: appointments.patient_id, to: patients.id}
  - {from: appointments.treatment_id, to: treatments.id}
  - {from: payments.appointment_id, to: appointments.id}

metrics:
  revenue: {synonyms: [income, billings, production, spend], table: appointments, sql: sum(fee), format: money}
  appointment_count: {table: appointments, sql: count(*)}
  patients_seen: {table: appointments, sql: count(DISTINCT patient_id)}
  new_patients: {synonyms: [registrations], table: patients, sql: count(*)}
  collections: {synonyms: [collected, receipts], table: payments, sql: sum(amount), format: money}
  average_fee: {formula: revenue / appointment_count, format: money}
  chair_hours: {synonyms: [chair time], table: appointments, sql: sum(duration_minutes) / 60.0}

segments:
  children: {synonyms: [kids], table: patients, where: age < 18}
  emergencies: {synonyms: [emergency, urgent], table: appointments, where: is_emergency}
