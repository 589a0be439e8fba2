martlet: 1
name: kiosk
source: ${KIOSK}
today: 2026-04-20
documents: policies
tables:
  products:
    key: id
    label: name
    tenant: shop
    columns:
      cost_cents: {unit: USD, minor_units: 2}
  sales:
    key: id
    time: sold_on
    filter: status = 'paid'
    tenant: shop
    columns:
      status: {values: [paid, voided]}
      total_cents: {unit: USD, minor_units: 2}
  members: {key: id, label: name, tenant: shop, time: none}
joins:
  - {from: sales.product_id, to: products.id}
metrics:
  revenue: {table: sales, sql: sum(total_cents), format: money}
  units: {table: sales, sql: sum(quantity)}
  takings: {table: sales, sql: max(total_cents), requires: [time_window]}
ambiguous:
  volume: {between: [revenue, units]}
verified:
  - {question: "Who joined first?", sql: "SELECT name FROM members ORDER BY id LIMIT 1"}
default_role: owner
roles:
  owner: {}
  clerk: {deny: [products.cost_cents], approve: [members.phone]}
