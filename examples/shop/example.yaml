example: 1
summary: An online shop's orders, products and customers, with roles
featured: true
size: {default: 20000, counts: orders}
scripts: [../common/random.sql, ../common/people.sql, generate.sql]
demo:
  - note: An answer says how the question was read, and shows its SQL.
    ask: top 5 categories by revenue last quarter
  - note: A regional manager sees one region, whatever the question.
    ask: revenue by state in 2025
    role: regional_manager
    attrs: {region: Pacific}
  - note: A word with two meanings gets a question back.
    ask: volume by channel last month
    expect: clarify
  - note: An analyst is denied costs, and so whatever is computed from them.
    ask: profit by department in 2025
    role: analyst
    expect: refused
  - note: SQL that runs can still be wrong. This join counts an order's fee once for each of its items.
    sql: SELECT sum(shipping_fee) FROM orders JOIN order_items ON order_id = orders.id WHERE status = 'delivered'
    expect: fan_out
next:
  - ask: which products have never been ordered
  - ask: monthly revenue and profit margin in 2025
