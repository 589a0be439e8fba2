martlet: 1
name: saas
description: Subscriptions, invoices and support tickets of a business software company, since January 2024.
source: data.duckdb
today: 2026-06-15

tables:
  accounts:
    description: Every company that has subscribed, including those that have left. Each has one subscription.
    synonyms: [customers, clients, companies, logos]
    key: id
    label: name
    display: [name, industry, segment]
    time: signed_up_on
    columns:
      industry: {synonyms: [vertical, sector], values: [Healthcare, Finance, Retail, Education, Manufacturing, Media]}
      country:
        values: {United States: [US, USA], United Kingdom: [UK], Germany: [], Canada: [], Australia: []}
      segment: {values: {SMB: [small business], Mid-Market: [], Strategic: []}}
      account_manager: {synonyms: [CSM, owner]}
      employees: {synonyms: [headcount, company size], agg: average}
      signed_up_on: {verbs: [signed up, joined]}
  plans:
    description: Price plans.
    synonyms: [tiers]
    key: id
    label: name
    columns:
      name: {values: [Starter, Pro, Business, Enterprise]}
      seat_price: {description: List price of one seat for a month., unit: USD, agg: average}
  subscriptions:
    description: One row for each subscription, in force from its start until it ends.
    synonyms: [subs, contracts]
    key: id
    validity: {start: started_on, end: ended_on}
    columns:
      seats: {synonyms: [licenses], agg: sum}
      billing_cycle: {values: {monthly: [], annual: [yearly]}}
      mrr: {unit: USD, agg: sum}
      started_on: {verbs: [started, subscribed]}
      ended_on: {verbs: [churned, cancelled, ended], date_of: {status: churned}, nullable: true}
      status: {values: {active: [current], churned: [cancelled, canceled]}}
      churn_reason: {synonyms: [cancellation reason], values: [price, competitor, missing features, low usage]}
  invoices:
    description: Bills sent to customers. Void ones do not count.
    synonyms: [bills]
    key: id
    label: number
    display: [number, issued_on, amount, status]
    time: issued_on
    filter: status <> 'void'
    columns:
      issued_on: {synonyms: [invoice date], verbs: [issued, sent]}
      due_on: {synonyms: [due date], verbs: [due]}
      paid_on: {verbs: [paid], date_of: {status: paid}, nullable: true}
      amount: {unit: USD, agg: sum}
      status: {values: {open: [unpaid, outstanding], paid: [], void: [voided]}}
      payment_method: {values: {card: [credit card], ACH: [], wire: [bank transfer]}}
  agents:
    description: Support staff.
    synonyms: [support reps]
    key: id
    label: name
    columns:
      team: {values: [Frontline, Technical, Escalations]}
  tickets:
    description: One row for each support request.
    synonyms: [cases, support requests, issues]
    key: id
    label: id
    display: [id, created_at, priority, status]
    time: created_at
    columns:
      created_at: {verbs: [created, opened, raised, submitted]}
      resolved_at: {verbs: [resolved, closed, solved], date_of: {status: resolved}, nullable: true}
      status: {values: {open: [unresolved], resolved: [closed, solved]}}
      priority: {synonyms: [severity], values: {low: [], normal: [medium], high: [], urgent: [critical]}}
      category: {synonyms: [topic, type], values: [bug, billing, how-to, feature request, login]}
      channel: {values: [email, chat, phone]}
      first_response_minutes: {agg: average}
      csat: {description: "The customer's score from 1 to 5, if given.", agg: average, nullable: true}
      escalated: {description: It was passed to a manager or to engineering.}

joins:
  - {from: subscriptions.account_id, to: accounts.id}
  - {from: subscriptions.plan_id, to: plans.id}
  - {from: invoices.subscription_id, to: subscriptions.id}
  - {from: tickets.account_id, to: accounts.id}
  - {from: tickets.agent_id, to: agents.id}

metrics:
  mrr: {label: MRR, synonyms: [monthly recurring revenue], table: subscriptions, sql: sum(mrr), format: money}
  arr: {label: ARR, synonyms: [annual recurring revenue], formula: mrr * 12, format: money}
  new_mrr: {table: subscriptions, sql: sum(mrr), time: started_on, format: money}
  churned_mrr:
    synonyms: [lost mrr]
    table: subscriptions
    sql: sum(mrr)
    where: status = 'churned'
    time: ended_on
    format: money
  net_new_mrr: {formula: new_mrr - churned_mrr, format: money}
  active_customers: {synonyms: [paying customers], table: subscriptions, sql: count(DISTINCT account_id)}
  new_customers: {synonyms: [signups, new logos], table: accounts, sql: count(*)}
  churned_customers:
    synonyms: [cancellations, lost customers]
    table: subscriptions
    sql: count(*)
    where: status = 'churned'
    time: ended_on
  arpa: {label: ARPA, synonyms: [average revenue per account], table: subscriptions, sql: avg(mrr), format: money}
  billings: {synonyms: [revenue, invoiced, billed], table: invoices, sql: sum(amount), format: money}
  collections:
    synonyms: [cash collected]
    table: invoices
    sql: sum(amount)
    where: status = 'paid'
    time: paid_on
    format: money
  receivables:
    synonyms: [accounts receivable, AR, outstanding balance]
    table: invoices
    sql: sum(amount)
    where: status = 'open'
    format: money
  average_days_to_pay: {table: invoices, sql: "avg(date_diff('day', issued_on, paid_on))"}
  ticket_count: {synonyms: [ticket volume], table: tickets, sql: count(*)}
  backlog: {table: tickets, sql: count(*), where: status = 'open'}
  first_response_time: {description: In minutes., synonyms: [FRT, response time], table: tickets, sql: avg(first_response_minutes)}
  resolution_time:
    description: Average hours from a ticket's creation to its resolution.
    synonyms: [time to resolve]
    table: tickets
    sql: avg(date_diff('hour', created_at, resolved_at))
  average_csat: {label: CSAT, synonyms: [customer satisfaction, satisfaction score], table: tickets, sql: avg(csat)}
  escalation_rate: {table: tickets, sql: avg(CASE WHEN escalated THEN 1.0 ELSE 0 END), format: percent}

segments:
  overdue: {synonyms: [past due], table: invoices, where: status = 'open' AND due_on < today}
  sla_breaches:
    description: The first response took more than four hours.
    synonyms: [breached SLA, missed SLA]
    table: tickets
    where: first_response_minutes > 240
