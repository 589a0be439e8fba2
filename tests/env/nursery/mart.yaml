martlet: 1
source: SOURCE
today: 2026-03-15
tables:
  growers: {tenant: yard}
  plants: {from: stock_plants, tenant: shared}
  sales: {tenant: {via: growers}, filter: state = 'paid', columns: {state: {values: [paid, void]}}}
  paid_sales: {tenant: {via: growers}}
  lines: {tenant: {via: sales}}
  notes: {tenant: shared}
joins:
  - {from: sales.grower_id, to: growers.id}
  - {from: paid_sales.grower_id, to: growers.id}
  - {from: lines.sale_id, to: sales.id}
  - {from: lines.plant_id, to: plants.id}
verified:
  - {question: "How many sales were paid?", sql: "SELECT count(*) AS verified_count FROM sales WHERE state = 'paid'"}
default_role: owner
roles:
  owner: {all_tenants: true}
  clerk: {deny: [notes]}
