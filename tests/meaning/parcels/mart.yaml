# The mart that the case files in this folder are written for. Its rows are in fixture.cpp.
martlet: 1
source: made by the test
timezone: America/Denver
tables:
  depots:
    key: [id]
    label: name
    tenant: id
    columns:
      country: {values: {DE: [Germany], US: [United States]}}
      currency: {values: [EUR, USD]}
      budget: {unit: {column: currency}}
      vault: {values: [north, south], hidden: true}
  vans:
    key: [id]
    tenant: depot_id
    columns:
      kind: {values: [electric, diesel, hydrogen], null_label: Unsorted}
      seats: {values: [2, 3]}
      rent: {unit: USD, minor_units: 2}
      insurance: {unit: EUR}
      repairs: {unit: {column: depots.currency}}
  services: {key: [id], label: name, tenant: shared}
  tariffs:
    tenant: shared
    validity: {start: valid_from, end: valid_to, current: is_current, key: service_id}
    columns:
      band: {values: [Small, SMALL, Large]}
      zone: {case_variants: true}
  offers: {tenant: depot_id}
  rates: {key: [currency], tenant: shared}
  parcels:
    key: [id]
    time: delivered_at
    filter: stage = 'delivered'
    tenant: depot_id
    columns:
      stage: {values: {delivered: [done], lost: [], returned: []}}
      currency: {values: [EUR, USD]}
      postage: {unit: {column: currency}}
      booked_at: {synonyms: [handed in]}
  labels: {key: [id], tenant: {via: parcels}}
  trips: {key: [id], time: started_on, tenant: {via: vans}}
  stops:
    key: [id]
    time: reached_at
    tenant: {via: trips}
    columns:
      service_id: {nullable: true}
      reached_at: {type: timestamptz}   # SQLite has no such type of its own
  leases: {key: [id], time: none, tenant: {via: vans}}
  shelves:
    key: [depot_id, service_id, counted_on]
    time: counted_on
    tenant: depot_id
    columns:
      opening: {stock: start}
      on_hand: {stock: end}
  headcounts:
    key: [depot_id, month_end]
    time: month_end
    tenant: depot_id
    columns:
      staff: {stock: end}
  crates: {key: [depot_id, seq], tenant: depot_id}
  items:
    key: [depot_id, seq, pos]
    tenant: {via: crates}
    columns:
      worth: {unit: {column: depots.currency}}
joins:
  - {from: vans.depot_id, to: depots.id}
  - {from: offers.depot_id, to: depots.id}
  - {from: offers.service_id, to: services.id}
  - {from: parcels.depot_id, to: depots.id}
  - {from: parcels.van_id, to: vans.id}
  - {from: parcels.service_id, to: services.id}
  - {from: labels.parcel_id, to: parcels.id}
  - {from: trips.van_id, to: vans.id}
  - {from: stops.trip_id, to: trips.id}
  - {from: stops.service_id, to: tariffs.service_id}
  - {from: stops.service_id, to: services.id}
  - {from: leases.van_id, to: vans.id}
  - {from: shelves.depot_id, to: depots.id}
  - {from: shelves.service_id, to: services.id}
  - {from: headcounts.depot_id, to: depots.id}
  - {from: crates.depot_id, to: depots.id}
  - {from: [items.depot_id, items.seq], to: [crates.depot_id, crates.seq]}
metrics:
  insured_worth: {table: items, sql: sum(pos * worth)}
  fuel_used: {table: trips, sql: sum(fuel), requires: [time_window]}
  lost_weight: {table: parcels, sql: sum(grams), where: stage = 'lost', requires: [time_window]}
  returned_count: {table: parcels, sql: count(*), where: stage = 'returned', requires: [time_window]}
  label_ink: {table: labels, sql: sum(ink), requires: [time_window]}
  finished_distance: {table: trips, sql: sum(km), time: ended_on}
default_role: head_office
roles:
  head_office: {all_tenants: true}
  local: {}
  porter: {all_tenants: true, deny: [parcels.stage, parcels.currency, vans.depot_id]}
  national:
    all_tenants: true
    rows:
      depots: "country = :country"
