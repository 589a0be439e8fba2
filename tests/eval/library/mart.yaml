martlet: 1
name: library
source: loans.sqlite
timezone: America/Denver
limits: {rows: 2}
tables:
  loans:
    key: [id]
    tenant: branch
    columns:
      state: {values: [open, returned]}
metrics:
  total_fines: {table: loans, sql: sum(fine), description: Fines after 45 hours of grace and up to 250 a loan.}
  covid_19_loans: {table: loans, sql: count(*)}
default_role: librarian
roles:
  librarian: {}
  volunteer: {deny: [loans.fine]}
