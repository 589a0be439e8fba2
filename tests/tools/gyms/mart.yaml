# Two gyms, small enough to add up by eye. All that gym 2 alone has is called RIVAL.
martlet: 1
name: gyms
description: Members and their visits.
source: data
documents: policies
today: 2026-03-15
limits: {rows: 200, seconds: 60}
tables:
  members:
    description: One row for each member.
    key: id
    label: name
    time: none
    tenant: gym
    columns:
      pin: {hidden: true}
      plan: {values: {monthly: [rolling], yearly: [], RIVAL: []}}
  visits:
    description: One row for each visit.
    synonyms: [entries]
    key: id
    time: day
    filter: state = 'kept'
    tenant: {via: members}
    columns:
      state: {values: [kept, missed]}
      fee: {unit: EUR, minor_units: 2}
  purchases:
    key: id
    tenant: {via: members}
    columns:
      currency: {values: [EUR, GBP, RIVAL]}
      amount: {unit: {column: currency}}
  wages: {key: id, tenant: gym}
joins:
  - {from: visits.member_id, to: members.id}
  - {from: visits.host_id, to: members.id, name: host}
  - {from: purchases.member_id, to: members.id}
metrics:
  takings: {description: Fees paid., synonyms: [revenue], table: visits, sql: sum(fee), format: money}
  visit_count: {table: visits, sql: count(*)}
  hours: {table: visits, sql: sum(minutes) / 60.0, requires: [time_window]}
  spend: {table: purchases, sql: sum(amount)}
  payroll: {table: wages, sql: sum(pay)}
dimensions:
  length: {table: visits, sql: "CASE WHEN minutes > 60 THEN 'long' ELSE 'short' END"}
segments:
  hosted: {table: visits, where: host_id IS NOT NULL}
ambiguous:
  turnover: {between: [takings, payroll, spend], missing: turnover_definition}
default_role: owner
roles:
  owner: {}
  desk: {deny: [wages, members.discount], mask: [members.email], approve: [members.phone]}
