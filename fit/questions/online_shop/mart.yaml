martlet: 1
name: webshop
description: Orders, products and returns of an online homeware shop.
source: data.duckdb
today: 2026-06-15

tables:
  customers:
    synonyms: [shoppers, buyers]
    key: id
    label: name
    time: signed_up_on
    columns:
      country: {synonyms: [market], values: {UK: [United Kingdom, Britain], Germany: [German], France: [French], Ireland: [Irish], Spain: [Spanish]}}
      newsletter: {description: Subscribed to the newsletter., synonyms: [mailing list]}
      signed_up_on: {verbs: [signed up, registered, joined]}
  products:
    synonyms: [items, SKUs]
    key: id
    label: name
    columns:
      category: {synonyms: [department], values: [lighting, decor, kitchen, bedding, garden]}
      brand: {values: [Hearth, Nordvik, Casaluz]}
      price: {unit: GBP, agg: average}
      unit_cost: {unit: GBP, agg: average}
      stock: {description: Units in stock now., synonyms: [inventory], agg: sum}
  orders:
    description: One row for each order. Cancelled ones do not count.
    synonyms: [purchases]
    key: id
    label: order_number
    time: ordered_on
    filter: status = 'completed'
    cascade_filter: true
    columns:
      ordered_on: {verbs: [ordered, placed, bought]}
      channel: {values: {website: [web], app: [mobile], marketplace: []}}
      payment_method: {values: [card, paypal, klarna]}
      status: {values: {completed: [], cancelled: [canceled]}}
      shipping_fee: {synonyms: [delivery charge], unit: GBP, agg: sum}
  order_lines:
    key: id
    columns:
      quantity: {agg: sum}
      amount: {unit: GBP, agg: sum}
      cost: {synonyms: [cogs], unit: GBP, agg: sum}
  returns:
    description: One row for each returned order line.
    key: id
    time: returned_on
    columns:
      returned_on: {verbs: [returned, refunded]}
      reason: {synonyms: [return reason], values: [damaged, changed mind, wrong item, late]}
      refund_amount: {unit: GBP, agg: sum}

joins:
  - {from: orders.customer_id, to: customers.id}
  - {from: order_lines.order_id, to: orders.id}
  - {from: order_lines.product_id, to: products.id}
  - {from: returns.order_line_id, to: order_lines.id}

metrics:
  revenue: {description: Before refunds and without shipping., synonyms: [sales, turnover, spend], table: order_lines, sql: sum(amount), format: money}
  gross_profit: {synonyms: [profit], table: order_lines, sql: sum(amount - cost), format: money}
  gross_margin: {synonyms: [margin], formula: gross_profit / revenue, format: percent}
  units_sold: {synonyms: [units], table: order_lines, sql: sum(quantity)}
  order_count: {table: orders, sql: count(*)}
  average_order_value: {synonyms: [aov, basket value], formula: revenue / order_count, format: money}
  new_customers: {synonyms: [signups], table: customers, sql: count(*)}
  return_count: {table: returns, sql: count(*)}
  refunds: {table: returns, sql: sum(refund_amount), format: money}

segments:
  free_shipping: {synonyms: [free delivery], table: orders, where: shipping_fee = 0}
  low_stock: {table: products, where: stock < 40}
