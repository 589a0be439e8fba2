example: 1
summary: A card ledger in two currencies, with daily balance and spend marts
size: {default: 30000, counts: card purchases}
scripts: [../common/random.sql, ../common/people.sql, events.sql, marts.sql]
demo:
  - note: An answer says how the question was read, and shows its SQL.
    ask: net spend in EUR by category last month
  - note: A balance is read on the period's last day, never added up over it.
    ask: closing balance in GBP by product in March 2026
  - note: Euros and pounds are never added together, so this gets a question back.
    ask: net spend last month
    expect: clarify
  - note: Support staff are denied balances.
    ask: closing balance in EUR last month
    role: support
    expect: refused
  - note: SQL that runs can still be wrong. This adds up thirty days of balances.
    sql: >-
      SELECT currency, sum(closing_cents) FROM daily_balances JOIN accounts ON accounts.id = account_id
      WHERE day BETWEEN DATE '2026-04-01' AND DATE '2026-04-30' GROUP BY currency ORDER BY currency
    expect: stock_over_time
next:
  - ask: Which accounts are idle?
  - ask: refund rate in GBP by category in Q1 2026
