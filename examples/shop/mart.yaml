martlet: 1
name: shop
description: Orders of an online shop for home and outdoor goods in the United States, since January 2024.
source: shop.duckdb
today: 2026-06-15
fiscal_year_start: february

tables:
  regions:
    description: The sales regions. A customer belongs to one, and so do that customer's orders.
    synonyms: [territories]
    key: id
    label: name
    columns:
      name: {values: [Northeast, Southeast, Midwest, Southwest, Pacific]}
      manager: {description: Who runs the region.}
  customers:
    description: Everyone who has signed up, whether or not they have ordered.
    synonyms: [buyers, clients, shoppers]
    key: id
    label: name
    display: [name, city, segment]
    time: signed_up_on
    columns:
      email: {nullable: true}
      segment:
        synonyms: [customer type]
        values: {consumer: [individual], business: [corporate, b2b], education: [schools]}
      referral_source:
        description: How the customer says that they found the shop.
        synonyms: [acquisition source]
        values: [search, social, friend, podcast]
        null_label: Unknown
      signed_up_on: {synonyms: [joined, registered, signup date]}
  categories:
    description: Kinds of product, each in one department.
    key: id
    label: name
    columns:
      department: {values: [Home, Outdoors, Office, Electronics]}
  products:
    description: The catalogue as it stands today.
    synonyms: [goods, articles]
    key: id
    label: name
    display: [name, brand, list_price]
    columns:
      brand: {synonyms: [maker, manufacturer]}
      list_price: {description: Today's price before any discount., synonyms: [price], unit: USD}
      unit_cost: {description: What the shop pays for one today., unit: USD}
      units_in_stock: {description: On the shelf today., synonyms: [stock, inventory], agg: sum}
      discontinued: {description: It will not be restocked.}
  orders:
    description: One row for each order. Cancelled and returned orders do not count as sales.
    synonyms: [purchases]
    key: id
    label: id
    display: [id, ordered_at, status]
    time: ordered_at
    filter: status NOT IN ('cancelled', 'returned')
    columns:
      ordered_at: {description: "When it was placed, on the shop's clock.", synonyms: [order date, placed]}
      shipped_on:
        description: When it left the warehouse. Null if it is cancelled or still being processed.
        synonyms: [ship date, dispatched]
        nullable: true
      days_to_ship: {description: Days from the order to its shipping., nullable: true, agg: average}
      status:
        values: {processing: [unshipped], shipped: [in transit], delivered: [], cancelled: [canceled], returned: []}
      channel:
        synonyms: [sales channel]
        values: {web: [website], app: [mobile], marketplace: [], phone: [telephone]}
      payment_method: {values: {card: [credit card], wallet: [], invoice: [], voucher: [gift card]}}
      coupon: {synonyms: [promo code], values: [WELCOME10, LOYAL15, THANKS25], null_label: No coupon}
      shipping_fee: {description: Charged once for the order. It is no part of revenue., unit: USD, agg: sum}
  order_items:
    description: One row for each product in an order, with the price and cost of that day.
    synonyms: [order lines, line items]
    key: id
    columns:
      quantity: {agg: sum}
      unit_price: {description: Before the discount., unit: USD}
      discount: {description: The amount taken off the whole line by a coupon., unit: USD, agg: sum}
      unit_cost: {unit: USD}

joins:
  - {from: customers.region_id, to: regions.id}
  - {from: products.category_id, to: categories.id}
  - {from: orders.customer_id, to: customers.id}
  - {from: order_items.order_id, to: orders.id}
  - {from: order_items.product_id, to: products.id}

metrics:
  revenue:
    description: What customers paid for goods, after discounts and without shipping.
    synonyms: [sales, net sales, turnover, spend]
    table: order_items
    sql: sum(quantity * unit_price - discount)
    format: money
  gross_sales:
    description: Revenue before discounts.
    table: order_items
    sql: sum(quantity * unit_price)
    format: money
  discounts: {table: order_items, sql: sum(discount), format: money}
  discount_rate: {formula: discounts / gross_sales, format: percent}
  cost:
    description: What the shop paid for the goods that it sold.
    synonyms: [cost of goods sold, cogs]
    table: order_items
    sql: sum(quantity * unit_cost)
    format: money
  profit: {description: Revenue less cost., synonyms: [gross profit], formula: revenue - cost, format: money}
  profit_margin: {synonyms: [margin, gross margin], formula: profit / revenue, format: percent}
  units_sold: {synonyms: [units, quantity sold], table: order_items, sql: sum(quantity)}
  order_count: {synonyms: [number of orders], table: orders, sql: count(*)}
  average_order_value: {synonyms: [aov, basket size], formula: revenue / order_count, format: money}
  active_customers:
    description: Customers with an order in the period.
    table: orders
    sql: count(DISTINCT customer_id)
    requires: [time_window]
  shipping_fees: {synonyms: [shipping income], table: orders, sql: sum(shipping_fee), format: money}
  average_days_to_ship: {synonyms: [shipping time], table: orders, sql: avg(days_to_ship)}

dimensions:
  price_band:
    description: Budget is under $25, and premium is $100 or more.
    table: products
    sql: CASE WHEN list_price < 25 THEN 'budget' WHEN list_price < 100 THEN 'mid-range' ELSE 'premium' END

segments:
  late_orders: {description: Shipped after more than three days., table: orders, where: days_to_ship > 3}
  discounted_orders: {synonyms: [coupon orders], table: orders, where: coupon IS NOT NULL}
  free_shipping: {table: orders, where: shipping_fee = 0}
  out_of_stock: {synonyms: [sold out], table: products, where: units_in_stock = 0}

ambiguous:
  volume: {between: [units_sold, order_count]}

verified:
  - question: What needs restocking?
    sql: SELECT name, brand FROM products WHERE units_in_stock = 0 AND NOT discontinued ORDER BY name
  - question: How big is the backlog?
    sql: SELECT count(*) AS orders_waiting, min(ordered_at) AS oldest FROM orders WHERE status = 'processing'

default_role: executive
roles:
  executive: {}
  regional_manager:
    rows:
      regions: "name = :region"
  analyst:
    deny: [products.unit_cost, order_items.unit_cost]   # and so cost, profit and profit margin
    mask: [customers.email]
