martlet: 1
name: freight
description: Shipments, drivers and damage claims of a road freight firm.
source: data.duckdb
today: 2026-06-15

tables:
  depots:
    synonyms: [hubs, terminals, branches]
    key: id
    label: name
    columns:
      name: {values: [Dallas, Denver, Atlanta, Chicago, Phoenix]}
      region: {values: [South, West, Midwest]}
  customers:
    synonyms: [clients, shippers, accounts]
    key: id
    label: name
    columns:
      industry: {synonyms: [sector], values: [retail, food, automotive, pharma, construction]}
  drivers:
    key: id
    label: name
    time: hired_on
    columns:
      employment_type: {values: {employee: [staff], contractor: [owner operator]}}
      hired_on: {verbs: [hired]}
  shipments:
    description: One row for each load, credited to its driver's depot. Cancelled ones do not count.
    synonyms: [loads, deliveries, jobs]
    key: id
    label: reference
    time: shipped_on
    filter: status <> 'cancelled'
    columns:
      shipped_on: {verbs: [shipped, sent, moved]}
      service: {synonyms: [service level], values: [standard, express, overnight]}
      destination: {values: [Houston, Miami, Boston, Seattle, Detroit, Memphis]}
      status: {values: {delivered: [], in transit: [on the road], cancelled: [canceled]}}
      weight_kg: {synonyms: [weight], unit: kg, agg: sum}
      miles: {synonyms: [distance, mileage], agg: sum}
      charge: {unit: USD, agg: sum}
      fuel_cost: {synonyms: [fuel, fuel spend], unit: USD, agg: sum}
      transit_days: {synonyms: [transit time, delivery time], agg: average}
      is_late: {description: Delivered after the promised day. Null until delivered.}
  claims:
    key: id
    time: filed_on
    columns:
      filed_on: {verbs: [filed, raised]}
      claim_type: {values: [damage, loss, delay]}
      claim_status: {values: {open: [pending], paid: [settled], rejected: [denied]}}
      claim_amount: {synonyms: [claim value], unit: USD, agg: sum}

joins:
  - {from: drivers.depot_id, to: depots.id}
  - {from: shipments.driver_id, to: drivers.id}
  - {from: shipments.customer_id, to: customers.id}
  - {from: claims.shipment_id, to: shipments.id}

metrics:
  revenue: {synonyms: [sales, billings, spend], table: shipments, sql: sum(charge), format: money}
  shipment_count: {synonyms: [volume], table: shipments, sql: count(*)}
  total_miles: {table: shipments, sql: sum(miles)}
  revenue_per_mile: {synonyms: [rate per mile], formula: revenue / total_miles, format: money}
  on_time_rate: {synonyms: [otd, punctuality], table: shipments, sql: avg(CASE WHEN is_late THEN 0 ELSE 1 END), where: status = 'delivered', format: percent}
  claim_count: {table: claims, sql: count(*)}

segments:
  late: {synonyms: [delayed], table: shipments, where: is_late}
  long_haul: {table: shipments, where: miles > 1000}
