example: 1
summary: A subscription business whose accounts are tenants, with MRR, churn, funnels and cohorts
size: {default: 50000, counts: product events}
scripts: [../common/random.sql, ../common/people.sql, billing.sql, usage.sql]
spellings:
  MySQL:
    extract(day FROM resolved_at - opened_at) * 24 + extract(hour FROM resolved_at - opened_at): >-
      timestampdiff(HOUR, opened_at, resolved_at)
    extract(minute FROM resolved_at - opened_at): timestampdiff(MINUTE, opened_at, resolved_at) % 60
    DOUBLE PRECISION: DOUBLE
demo:
  - note: MRR is read from the plan history, on the last day of each month.
    ask: mrr by month this year
  - note: Euro invoices are converted to dollars, each at the rate of its own day.
    ask: billings by country last quarter
  - note: Retention compares each account with itself a year before.
    ask: net revenue retention by channel
  - note: A conversion counts for the month of the signup, even when the payment came later.
    ask: signup to paid rate by month in 2025
  - note: A customer's admin sees one account.
    ask: ticket count by priority
    role: customer_admin
    tenant: 1
  - note: Support staff are denied revenue, and whatever is worked out from it.
    ask: net revenue retention
    role: support
    expect: refused
  - note: SQL that runs can still be wrong. This adds euros to dollars.
    sql: >-
      SELECT sum(amount_cents) FROM invoices JOIN accounts ON accounts.id = account_id
      WHERE status <> 'void' AND deleted_at IS NULL
    expect: mixed_units
next:
  - ask: cohort retention by months since signup in 2025
  - ask: wau by week last quarter
  - ask: p95 resolution time by priority
