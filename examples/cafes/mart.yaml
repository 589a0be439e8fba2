martlet: 1
name: cafes
description: Point-of-sale data of eight restaurants, from September 2025. Each restaurant is a tenant, with its own clock.
source: cafes.duckdb
timezone: {column: restaurants.time_zone}
today: 2026-04-20
documents: policies

tables:
  restaurants:
    description: The tenants.
    synonyms: [cafes, locations, sites]
    key: id
    label: name
    display: [name, city, region]
    tenant: id
    columns:
      seats: {agg: sum}
      region: {synonyms: [area], values: [East, Central, Mountain, West]}
  courses:
    description: The sections of a menu, the same in every restaurant.
    synonyms: [menu sections, categories]
    key: id
    label: name
    tenant: shared
    columns:
      kind: {values: {food: [], drink: [beverage]}}
  dishes:
    description: One row for each thing on one restaurant's menu, drinks included.
    synonyms: [menu items, items]
    key: id
    label: name
    display: [name, price_cents]
    tenant: restaurant_id
    columns:
      price_cents: {description: The price on the menu., unit: USD, minor_units: 2}
      cost_cents: {description: The ingredients of one serving., unit: USD, minor_units: 2}
      season:
        description: The only season in which it is served.
        values: {spring: [], summer: [], autumn: [fall], winter: []}
        null_label: All year
      note: {description: Free text from a cook or a supplier., nullable: true}
  employees:
    synonyms: [staff]
    description: Everyone on the payroll.
    key: id
    label: name
    display: [name, job]
    time: none
    tenant: restaurant_id
    columns:
      job: {synonyms: [position], values: {manager: [], cook: [chef], server: [waiter]}}
      hourly_wage_cents: {unit: USD, minor_units: 2}
  shifts:
    description: One row for each shift worked.
    key: id
    time: started_at
    tenant: {via: employees}
    columns:
      hours: {agg: sum}
      pay_cents: {unit: USD, minor_units: 2, agg: sum}
  guests:
    description: Members of one restaurant's loyalty scheme.
    synonyms: [customers, members]
    key: id
    label: name
    display: [name, tier]
    time: joined_on
    tenant: restaurant_id
    columns:
      phone: {nullable: true}
      tier: {synonyms: [loyalty tier], values: [bronze, silver, gold]}
  orders:
    description: One row for each order. Only paid ones count as sales.
    synonyms: [tickets, checks]
    key: id
    label: id
    display: [id, placed_at, channel]
    time: placed_at
    filter: status = 'paid'
    tenant: restaurant_id
    columns:
      guest_id: {description: Null unless a member showed their card., nullable: true}
      employee_id: {description: The server who took it.}
      channel:
        values: {dine_in: [eat in, table service], takeaway: [takeout, to go], delivery: [], kiosk: [self service]}
      status: {values: {paid: [], voided: [void, cancelled], refunded: []}}
      party_size: {description: People at the table. Null unless they dined in., nullable: true}
      tip_cents: {unit: USD, minor_units: 2, agg: sum}
      rating: {description: "From 1 to 5, where one was left.", synonyms: [stars], nullable: true, agg: average}
      card_fingerprint: {hidden: true}
  order_lines:
    description: What was ordered.
    key: id
    tenant: {via: orders}
    columns:
      quantity: {agg: sum}
      price_cents: {description: Charged for one., unit: USD, minor_units: 2}

joins:
  - {from: orders.restaurant_id, to: restaurants.id}
  - {from: orders.guest_id, to: guests.id}
  - {from: orders.employee_id, to: employees.id}
  - {from: order_lines.order_id, to: orders.id}
  - {from: order_lines.dish_id, to: dishes.id}
  - {from: dishes.course_id, to: courses.id}
  - {from: dishes.restaurant_id, to: restaurants.id, name: kitchen}   # named, so that a line's way is by its order
  - {from: guests.restaurant_id, to: restaurants.id}
  - {from: employees.restaurant_id, to: restaurants.id}
  - {from: shifts.employee_id, to: employees.id}

metrics:
  sales:
    description: Food and drink sold, without tips.
    synonyms: [revenue, takings]
    table: order_lines
    sql: sum(quantity * price_cents)
    format: money
  food_cost:
    description: The ingredients of what was sold.
    synonyms: [ingredient cost]
    table: order_lines
    sql: sum(quantity * dishes.cost_cents)
    format: money
  gross_profit: {description: Sales less food cost., synonyms: [profit], formula: sales - food_cost, format: money}
  gross_margin: {synonyms: [margin], formula: gross_profit / sales, format: percent}
  servings: {synonyms: [portions, units sold], table: order_lines, sql: sum(quantity)}
  order_count: {synonyms: [number of orders], table: orders, sql: count(*)}
  average_ticket: {synonyms: [average order, average check], formula: sales / order_count, format: money}
  covers: {description: People who dined in., synonyms: [diners], table: orders, sql: sum(party_size)}
  tips: {synonyms: [gratuities], table: orders, sql: sum(tip_cents), format: money}
  average_rating: {table: orders, sql: avg(rating)}
  hours_worked: {table: shifts, sql: sum(hours), requires: [time_window]}
  labor_cost:
    synonyms: [labour cost, payroll, wages]
    table: shifts
    sql: sum(pay_cents)
    requires: [time_window]
    format: money
  labor_share: {description: Labor cost as a share of sales., formula: labor_cost / sales, format: percent}

dimensions:
  party_type:
    table: orders
    sql: CASE WHEN party_size = 1 THEN 'solo' WHEN party_size = 2 THEN 'couple' WHEN party_size > 2 THEN 'group' END

segments:
  off_premises: {description: Eaten elsewhere., table: orders, where: "channel IN ('takeaway', 'delivery')"}
  loyalty_orders: {table: orders, where: guest_id IS NOT NULL}
  seasonal: {synonyms: [specials], table: dishes, where: season IS NOT NULL}

ambiguous:
  traffic: {synonyms: [footfall], between: [covers, order_count]}

verified:
  - question: Who are our regulars?
    sql: |
      SELECT guests.name, count(*) AS visits
      FROM orders JOIN guests ON guests.id = orders.guest_id
      WHERE orders.status = 'paid'
      GROUP BY guests.id, guests.name
      ORDER BY visits DESC, guests.id
      LIMIT 10

default_role: owner
roles:
  owner: {}
  manager:
    deny: [employees.hourly_wage_cents, shifts.pay_cents]
    mask: [guests.email]
    approve: [guests.phone]
  server:   # their own orders, and the guests on them
    deny: [shifts, employees.hourly_wage_cents, dishes.cost_cents, guests.phone]
    mask: [guests.email]
    rows:
      orders: "employee_id = :employee"
      guests: {via: orders}
  area_manager:   # every restaurant of one region
    all_tenants: true
    deny: [guests]
    rows:
      restaurants: "region = :region"
      guests: all   # or the filter would flow through guests, and hide every order that has none
  head_office:
    all_tenants: true
    mask: [guests.email, guests.phone]
