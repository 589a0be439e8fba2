martlet: 1
name: saas
description: A software subscription business, from January 2024. Each customer account is a tenant. Times are in UTC.
source: saas.duckdb
today: 2026-06-17
documents: documents

tables:
  accounts:
    description: One row for each company that signed up, paying or not. Deleted ones count nowhere.
    synonyms: [companies, workspaces, organizations]
    key: id
    label: name
    display: [name, country, channel]
    time: signed_up_at
    filter: deleted_at IS NULL
    cascade_filter: true
    tenant: id
    columns:
      country: {values: {United States: [US, USA], Canada: [], Germany: [], France: [], Spain: []}}
      industry: {synonyms: [sector], values: [Software, Retail, Finance, Education, Healthcare], null_label: Not given}
      channel:
        description: How the account found us.
        synonyms: [acquisition channel]
        values: [organic, ads, referral, partner]
      signed_up_at: {verbs: [signed up, registered]}
      deleted_at: {verbs: [deleted], nullable: true}
  users:
    description: The people of an account. A deleted user is not counted, but their events and tickets are.
    synonyms: [people]
    key: id
    label: name
    display: [name, permission]
    time: joined_on
    filter: deleted_at IS NULL
    tenant: account_id
    columns:
      permission: {values: [admin, editor, viewer]}
      joined_on: {verbs: [joined]}
      deleted_at: {nullable: true}
  plans:
    description: What can be subscribed to.
    key: id
    label: name
    display: [name, seat_price_cents]
    tenant: shared
    columns:
      kind: {values: {base: [], add_on: [addon]}}
      seat_price_cents: {description: For one seat and month., unit: USD, minor_units: 2, agg: average}
  subscriptions:
    description: The plan history. A change of plan or seats ends one row and starts the next.
    key: id
    display: [accounts.name, plans.name, seats, valid_from, valid_to]
    validity: {start: valid_from, end: valid_to}
    tenant: account_id
    columns:
      seats: {agg: sum}
      mrr_cents: {description: The list price for a month., unit: USD, minor_units: 2, agg: sum}
      origin: {description: Why the row began., values: [first_purchase, amendment, reactivation]}
      valid_from: {verbs: [started]}
      valid_to: {description: The first day that it is not in force., verbs: [ended], nullable: true}
  invoices:
    description: One for each account and month, in dollars or euros. Void ones do not count.
    synonyms: [bills]
    key: id
    label: id
    display: [id, issued_on, currency, amount_cents, status]
    time: issued_on
    filter: status <> 'void'
    tenant: account_id
    columns:
      issued_on: {verbs: [issued]}
      currency: {values: {USD: [dollars], EUR: [euros]}}
      amount_cents: {unit: {column: currency}, minor_units: 2, agg: sum}
      status: {values: {paid: [], open: [unpaid, outstanding], void: [voided]}}
      paid_on: {date_of: {status: paid}, nullable: true}
  exchange_rates:
    description: Dollars for one unit of another currency, on each working day.
    key: [currency, quoted_on]
    time: quoted_on
    tenant: shared
    columns:
      usd_rate: {agg: average}
  events:
    description: One row for each thing that a user did in the product.
    key: id
    time: occurred_at
    tenant: account_id
    columns:
      action: {values: [login, edit, comment, share, export]}
      platform: {values: [web, desktop, mobile]}
  tickets:
    description: Requests for support.
    synonyms: [support tickets]
    key: id
    label: id
    display: [id, opened_at, priority, status]
    time: opened_at
    tenant: account_id
    columns:
      priority: {values: [low, normal, high, urgent]}
      status: {values: {open: [unresolved], resolved: [closed]}}
      opened_at: {verbs: [opened, raised]}
      resolved_at: {verbs: [resolved, closed], date_of: {status: resolved}, nullable: true}
      satisfaction: {description: "From 1 to 5, where one was given.", synonyms: [csat], agg: average, nullable: true}
  tags:
    description: What a ticket is about. A ticket may have several, or none.
    key: id
    label: name
    tenant: shared
  ticket_tags:
    key: [ticket_id, tag_id]
    tenant: {via: tickets}

joins:
  - {from: users.account_id, to: accounts.id}
  - {from: subscriptions.account_id, to: accounts.id}
  - {from: subscriptions.plan_id, to: plans.id}
  - {from: invoices.account_id, to: accounts.id}
  - {from: events.account_id, to: accounts.id}
  - {from: events.user_id, to: users.id}
  - {from: tickets.account_id, to: accounts.id}
  - {from: tickets.user_id, to: users.id}
  - {from: ticket_tags.ticket_id, to: tickets.id}
  - {from: ticket_tags.tag_id, to: tags.id}

exchange_rates: {table: exchange_rates, currency: currency, rate: usd_rate, to: USD}

metrics:
  mrr:
    label: MRR
    description: The monthly price of the subscriptions in force.
    synonyms: [monthly recurring revenue]
    table: subscriptions
    sql: sum(mrr_cents)
    format: money
  arr: {label: ARR, synonyms: [annual recurring revenue], formula: 12 * mrr, format: money}
  subscribers:
    description: Accounts with a subscription in force.
    synonyms: [paying accounts, paying customers]
    table: subscriptions
    sql: count(DISTINCT account_id)
  mrr_a_year_earlier: {formula: mrr, offset_window: 1 year, format: money}
  churn_rate:
    description: Of the accounts that had a subscription when a period began, the share with none when it ended.
    synonyms: [churn, logo churn]
    formula: mrr
    retention: {entity: accounts, calculation: churn_rate}
  churned_accounts:
    formula: mrr
    retention: {entity: accounts, calculation: churned}
  net_revenue_retention:
    description: The MRR of the accounts that paid a year before, over their MRR then.
    synonyms: [nrr, net dollar retention]
    formula: mrr
    retention: {entity: accounts, window: 12 months, calculation: net}
  gross_revenue_retention:
    description: Net revenue retention without any account's growth.
    synonyms: [grr]
    formula: mrr
    retention: {entity: accounts, window: 12 months, calculation: gross}

  billings:
    description: What was invoiced. Euros are converted at the rate of the day of issue.
    synonyms: [amount invoiced]
    table: invoices
    sql: sum(amount_cents)
    format: money
  billings_year_to_date: {formula: billings, cumulative: {grain_to_date: year}, format: money}
  payers:
    description: Accounts that paid an invoice.
    table: invoices
    sql: count(DISTINCT account_id)
    where: status = 'paid'
    time: paid_on

  signups: {synonyms: [sign ups, new accounts], table: accounts, sql: count(*)}
  signups_a_month_earlier: {formula: signups, offset_window: 1 month}
  signup_growth:
    description: Signups against those of a month before.
    formula: (signups - signups_a_month_earlier) / signups_a_month_earlier
    format: percent
  signups_to_date: {synonyms: [cumulative signups], formula: signups, cumulative: true}
  activation_rate:
    description: The share of signups that edited something within 14 days.
    formula: signups
    conversion: {metric: editing_accounts, entity: accounts, window: 14 days}
  converted_signups:
    description: Signups that paid an invoice within 30 days.
    formula: signups
    conversion: {metric: payers, entity: accounts, window: 30 days, calculation: conversions}
  signup_to_paid_rate:
    description: The share of signups that paid an invoice within 30 days.
    synonyms: [conversion rate, signup to paid conversion]
    formula: signups
    conversion: {metric: payers, entity: accounts, window: 30 days}

  active_users: {description: Users with an event., table: events, sql: count(DISTINCT user_id)}
  active_accounts: {description: Accounts with an event., table: events, sql: count(DISTINCT account_id)}
  editing_accounts: {table: events, sql: count(DISTINCT account_id), where: action = 'edit'}
  wau: {label: WAU, synonyms: [weekly active users], formula: active_users, cumulative: {window: 7 days}}
  mau: {label: MAU, synonyms: [monthly active users], formula: active_users, cumulative: {window: 30 days}}
  cohort_retention:
    description: Of the accounts that signed up in a month, the share that were active some months later.
    formula: active_accounts
    retention: {entity: accounts, cohort: signed_up_at, window: 1 month}

  ticket_count: {synonyms: [number of tickets], table: tickets, sql: count(*)}
  p95_resolution_time:
    description: The hours within which 95% of tickets were resolved.
    table: tickets
    sql: &hours_to_resolve >-
      extract(day FROM resolved_at - opened_at) * 24 + extract(hour FROM resolved_at - opened_at)
      + extract(minute FROM resolved_at - opened_at) / CAST(60 AS DOUBLE PRECISION)
    percentile: 95
    time: resolved_at
    unit: hours

dimensions:
  resolution_hours: {table: tickets, sql: *hours_to_resolve}
  months_since_signup: {synonyms: [account age], table: events, since: accounts.signed_up_at, grain: month}

segments:
  european: {table: accounts, where: "country IN ('Germany', 'France', 'Spain')"}

ambiguous:
  revenue: {between: [mrr, billings]}
  retention: {between: [net_revenue_retention, cohort_retention]}

default_role: executive
roles:
  executive:
    all_tenants: true
  support:   # every account's users and tickets, and no money
    all_tenants: true
    deny: [invoices, subscriptions.mrr_cents]
    mask: [users.email]
  regional_sales:   # the accounts of one country
    all_tenants: true
    deny: [users.email]
    rows:
      accounts: "country = :country"
  customer_admin:   # one account, without what we note about it
    deny: [accounts.channel, accounts.industry]
