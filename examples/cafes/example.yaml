example: 1
summary: Eight restaurants as tenants, in six time zones, with every kind of access rule
size: {default: 40000, counts: orders}
scripts: [../common/random.sql, ../common/people.sql, generate.sql]
demo:
  - note: A tenant sees its own rows, and its days are cut on its own clock.
    ask: sales by channel last month
    tenant: 3
  - note: Head office may see every tenant.
    ask: top 3 restaurants by average ticket
    role: head_office
  - note: A metric that needs a period asks for one.
    ask: labor cost by job
    tenant: 3
    expect: clarify
  - note: A server is denied what dishes cost, and so the margin.
    ask: gross margin by course last month
    role: server
    tenant: 3
    attrs: {employee: 35}
    expect: refused
  - note: SQL that runs can still be wrong. This leaves out the last day of March.
    sql: SELECT count(*) FROM orders WHERE status = 'paid' AND placed_at BETWEEN DATE '2026-03-01' AND DATE '2026-03-31'
    tenant: 3
    expect: partial_day
next:
  - {ask: "Who are our regulars?", tenant: 7}
  - {sql: "SELECT name, email FROM guests LIMIT 5", role: manager, tenant: 7}
