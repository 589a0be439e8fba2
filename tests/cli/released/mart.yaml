martlet: 1
name: lending
source: data
today: 2025-07-01
limits: {rows: 100, seconds: 20, result_mb: 8}
tables:
  branches: {key: branch_id, label: town, tenant: branch_id}
  members:
    key: member_id
    label: name
    tenant: branch_id
    columns:
      plan: {values: [family, single]}
  loans:
    key: loan_id
    time: lent_on
    tenant: {via: members}
    columns:
      format: {values: [book, film, game]}
      fee: {unit: EUR}
joins:
  - {from: members.branch_id, to: branches.branch_id}
  - {from: loans.member_id, to: members.member_id}
metrics:
  fees: {table: loans, sql: sum(fee), format: money}
  loan_count: {table: loans, sql: count(*)}
  fee_per_loan: {formula: fees / loan_count}
segments:
  screen_loans: {table: loans, where: "format <> 'book'"}
default_role: librarian
roles:
  librarian: {approve: [members.card_number]}
  volunteer:
    deny: [members.card_number]
    rows: {members: "plan = :plan"}
  head: {all_tenants: true}
