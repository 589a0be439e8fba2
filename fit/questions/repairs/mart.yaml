martlet: 1
name: repairs
description: Jobs, parts and invoices of an appliance and heating repair company, since January 2024.
source: data.duckdb
today: 2026-06-15

tables:
  depots:
    description: The bases that technicians work from.
    synonyms: [branches]
    key: id
    label: name
    columns:
      region: {values: [North, South, Midlands]}
  technicians:
    description: Field staff.
    synonyms: [engineers, techs]
    key: id
    label: name
    time: hired_on
    columns:
      grade: {synonyms: [seniority], values: {apprentice: [trainee], qualified: [], senior: []}}
      gas_certified: {description: May work on gas., synonyms: [gas safe]}
      hired_on: {verbs: [hired, joined]}
  customers:
    description: Households and businesses that we serve.
    synonyms: [clients, accounts]
    key: id
    label: name
    columns:
      customer_type: {values: {residential: [domestic], commercial: [business]}}
      phone: {synonyms: [phone number]}
      service_plan: {synonyms: [plan, contract], values: [none, basic, premium]}
  jobs:
    description: One row for each request for work, dated by when it was reported.
    synonyms: [work orders, callouts, tickets]
    key: id
    display: [id, job_type, appliance, status, reported_on]
    time: reported_on
    columns:
      job_type: {values: {repair: [], maintenance: [servicing], installation: [install], inspection: []}}
      appliance:
        synonyms: [equipment]
        values: {boiler: [], washing machine: [washer], dishwasher: [], fridge: [refrigerator], oven: [cooker], heat pump: []}
      brand: {synonyms: [manufacturer], values: [Bosch, Samsung, LG, Miele, Hotpoint]}
      priority: {values: {emergency: [urgent], high: [], normal: [], low: []}}
      under_warranty: {description: Warranty work is not invoiced., synonyms: [warranty]}
      sla_days: {description: Days allowed from report to completion., agg: none}
      reported_on: {verbs: [reported, logged, raised, opened]}
      completed_on: {verbs: [completed, finished, closed], date_of: {status: completed}, nullable: true}
      status: {values: {scheduled: [], awaiting parts: [], completed: [done], cancelled: [canceled]}}
      labour_hours: {description: Hours on site., synonyms: [labor hours, hours worked], agg: sum}
      travel_minutes: {synonyms: [travel time], agg: average}
      fixed_first_time: {description: No second visit was needed.}
      rating: {description: "The customer's score, from 1 to 5.", agg: average}
  parts:
    description: The catalogue of spare parts, with today's stock.
    synonyms: [spares]
    key: id
    label: name
    columns:
      supplier: {synonyms: [vendor], values: [Partsco, Northline, Vexa]}
      unit_cost: {unit: GBP, agg: average}
      in_stock: {description: Units in stock today., synonyms: [stock, on hand], agg: sum}
      reorder_level: {agg: none}
  job_parts:
    description: Parts fitted on a job.
    synonyms: [parts usage]
    key: id
    time: jobs.completed_on
    columns:
      quantity: {agg: sum}
      cost: {unit: GBP, agg: sum}
  invoices:
    description: One for each completed job that is not under warranty. Payment is due in 30 days.
    synonyms: [bills]
    key: id
    display: [id, issued_on, amount, status]
    time: issued_on
    columns:
      issued_on: {verbs: [issued, invoiced, billed]}
      paid_on: {verbs: [paid], date_of: {status: paid}, nullable: true}
      amount: {unit: GBP, agg: sum}
      status: {values: {paid: [], unpaid: [outstanding], written off: [bad debt]}}

joins:
  - {from: technicians.depot_id, to: depots.id}
  - {from: jobs.technician_id, to: technicians.id}
  - {from: jobs.customer_id, to: customers.id}
  - {from: job_parts.job_id, to: jobs.id}
  - {from: job_parts.part_id, to: parts.id}
  - {from: invoices.job_id, to: jobs.id}

metrics:
  revenue: {description: All that was invoiced., synonyms: [sales, turnover, billings], table: invoices, sql: sum(amount), format: money}
  cash_collected: {synonyms: [collections], table: invoices, sql: sum(amount), where: status = 'paid', time: paid_on, format: money}
  outstanding_balance: {synonyms: [receivables, amount owed], table: invoices, sql: sum(amount), where: status = 'unpaid', format: money}
  average_invoice: {synonyms: [average job value], table: invoices, sql: avg(amount), format: money}
  average_days_to_pay: {table: invoices, sql: avg(paid_on - issued_on), time: paid_on}
  job_count: {synonyms: [job volume], table: jobs, sql: count(*)}
  jobs_completed: {table: jobs, sql: count(*), where: &done status = 'completed', time: completed_on}
  backlog: {table: jobs, sql: count(*), where: &open "status IN ('scheduled', 'awaiting parts')", time: none}
  cancellation_rate: {table: jobs, sql: avg(CASE WHEN status = 'cancelled' THEN 1.0 ELSE 0 END), format: percent}
  first_time_fix_rate:
    synonyms: [ftf, ftfr]
    table: jobs
    sql: avg(CASE WHEN fixed_first_time THEN 1.0 ELSE 0 END)
    where: *done
    time: completed_on
    format: percent
  sla_compliance:
    synonyms: [on-time rate]
    table: jobs
    sql: avg(CASE WHEN completed_on - reported_on <= sla_days THEN 1.0 ELSE 0 END)
    where: *done
    time: completed_on
    format: percent
  average_turnaround:
    description: Days from report to completion.
    synonyms: [resolution time, time to fix]
    table: jobs
    sql: avg(completed_on - reported_on)
    time: completed_on
  average_rating: {synonyms: [csat, customer satisfaction], table: jobs, sql: avg(rating), time: completed_on}
  parts_cost: {synonyms: [parts spend], table: job_parts, sql: sum(cost), format: money}
  parts_used: {table: job_parts, sql: sum(quantity)}
  stock_value: {synonyms: [inventory value], table: parts, sql: sum(in_stock * unit_cost), format: money}

segments:
  open_jobs: {table: jobs, where: *open}
  sla_breaches: {synonyms: [late jobs, missed SLA], table: jobs, where: completed_on - reported_on > sla_days}
  overdue: {synonyms: [past due], table: invoices, where: status = 'unpaid' AND issued_on + 30 < today}
  low_stock: {table: parts, where: in_stock < reorder_level}
