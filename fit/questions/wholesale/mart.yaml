martlet: 1
name: wholesale
description: Orders of a food wholesaler that sells by the case to restaurants, hotels and shops, since January 2024.
source: data.duckdb
today: 2026-06-15

tables:
  sales_reps:
    description: Salespeople. Each customer has one.
    synonyms: [reps, salespeople, account managers]
    key: id
    label: name
    columns:
      team: {values: [Field, Inside]}
  warehouses:
    description: Where orders ship from.
    synonyms: [depots, distribution centers, DCs]
    key: id
    label: name
    columns:
      name: {values: [Columbus, Memphis, Reno, Allentown]}
  customers:
    description: Businesses with a trade account, whether or not they have ordered.
    synonyms: [accounts, clients, buyers]
    key: id
    label: name
    display: [name, customer_type, region]
    time: opened_on
    columns:
      customer_type:
        synonyms: [segment]
        values: {restaurant: [], hotel: [], grocer: [grocery store], cafe: [coffee shop], school: []}
      region: {synonyms: [territory], values: [North, South, East, West]}
      payment_terms: {synonyms: [terms], values: [net 15, net 30, net 60]}
      credit_limit: {unit: USD, agg: sum}
      on_credit_hold: {description: New orders need approval from finance.}
      opened_on: {description: When the account was opened., verbs: [opened, signed up, onboarded]}
  suppliers:
    description: Who we buy from. Each product has one.
    synonyms: [vendors]
    key: id
    label: name
    columns:
      country: {values: {USA: [US, United States], Canada: [], Mexico: [], Italy: [], France: []}}
      lead_time_days: {description: Days from a purchase order to its arrival., synonyms: [lead time], agg: average}
  products:
    description: The catalogue, with today's prices and stock.
    synonyms: [items, SKUs]
    key: id
    label: name
    columns:
      category: {values: {Dairy: [], Beverages: [drinks], Frozen: [], Dry Goods: [], Meat: [], Produce: [fruit and veg]}}
      list_price: {description: For one case., synonyms: [price], unit: USD, agg: average}
      unit_cost: {description: What we pay for one case., unit: USD, agg: average}
      cases_on_hand: {synonyms: [stock, inventory, on hand], agg: sum}
      reorder_point: {description: The stock below which we buy more., agg: none}
  orders:
    description: One row for each sales order. Cancelled orders do not count.
    key: id
    label: id
    display: [id, ordered_on, status]
    time: ordered_on
    filter: status <> 'cancelled'
    columns:
      ordered_on: {synonyms: [order date], verbs: [ordered, placed]}
      promised_on: {synonyms: [due date], verbs: [promised, due]}
      delivered_on: {synonyms: [delivery date], verbs: [delivered], date_of: {status: delivered}, nullable: true}
      status: {values: {open: [pending, undelivered], delivered: [], cancelled: [canceled]}}
      channel: {values: {portal: [online, web], phone: [], EDI: [], email: []}}
      freight_cost: {description: What we pay to ship the order., unit: USD, agg: sum}
  order_lines:
    description: One row for each product on an order.
    synonyms: [line items]
    key: id
    columns:
      quantity: {description: In cases., agg: sum}
      unit_price: {description: Before the discount., unit: USD, agg: average}
      unit_cost: {unit: USD, agg: average}
      discount: {description: The amount off the whole line., unit: USD, agg: sum}

joins:
  - {from: customers.rep_id, to: sales_reps.id}
  - {from: products.supplier_id, to: suppliers.id}
  - {from: orders.customer_id, to: customers.id}
  - {from: orders.warehouse_id, to: warehouses.id}
  - {from: order_lines.order_id, to: orders.id}
  - {from: order_lines.product_id, to: products.id}

metrics:
  revenue:
    description: Sales after discounts, by order date.
    synonyms: [sales, net sales, turnover, spend]
    table: order_lines
    sql: sum(quantity * unit_price - discount)
    format: money
  gross_sales: {table: order_lines, sql: sum(quantity * unit_price), format: money}
  discounts: {table: order_lines, sql: sum(discount), format: money}
  discount_rate: {formula: discounts / gross_sales, format: percent}
  cogs: {synonyms: [cost of goods sold], table: order_lines, sql: sum(quantity * unit_cost), format: money}
  gross_profit: {synonyms: [profit, GP], formula: revenue - cogs, format: money}
  gross_margin: {synonyms: [margin], formula: gross_profit / revenue, format: percent}
  cases_sold: {synonyms: [cases, units, volume], table: order_lines, sql: sum(quantity)}
  order_count: {table: orders, sql: count(*)}
  average_order_value: {synonyms: [aov, average order size], formula: revenue / order_count, format: money}
  active_customers: {description: Customers with an order in the period., table: orders, sql: count(DISTINCT customer_id)}
  freight: {synonyms: [shipping cost], table: orders, sql: sum(freight_cost), format: money}
  on_time_rate:
    description: The share of delivered orders that arrived by the promised date, by delivery date.
    synonyms: [on-time delivery, OTD]
    table: orders
    sql: avg(CASE WHEN delivered_on <= promised_on THEN 1.0 ELSE 0 END)
    where: status = 'delivered'
    time: delivered_on
    format: percent
  average_delivery_days:
    synonyms: [delivery time]
    table: orders
    sql: avg(date_diff('day', ordered_on, delivered_on))
  inventory_value: {synonyms: [stock value], table: products, sql: sum(cases_on_hand * unit_cost), format: money}

segments:
  late_orders: {synonyms: [late deliveries], table: orders, where: delivered_on > promised_on}
  low_stock: {synonyms: [below reorder point], table: products, where: cases_on_hand < reorder_point}
  out_of_stock: {table: products, where: cases_on_hand = 0}
