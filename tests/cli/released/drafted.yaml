# Written by `martlet init`. Review the lines marked "guess"; lines that are commented out are suggestions.
# Each list of values held every value of its column when it was written. `martlet validate` checks them.
martlet: 1
name: m
source: data

tables:
  branches:
    key: [branch_id]  # guess
  loans:
    key: [loan_id]  # guess
    time: lent_on  # guess
    columns:
      format: {values: [book, film, game]}
  members:
    key: [member_id]  # guess
    label: name  # guess
    columns:
      plan: {values: [family, single]}

joins:
  - {from: loans.member_id, to: members.member_id}  # guess
  - {from: members.branch_id, to: branches.branch_id}  # guess

metrics:
  loan_fee: {table: loans, sql: sum(fee), format: money}  # guess

# The source's schema, hashed. By it `init --update` tells what is new from what you deleted.
# seen/1 641db05:7a81b80ce904ee47f23f 76d127d:50ac8748 bc4a5e6:648782a38748cb4af23f
