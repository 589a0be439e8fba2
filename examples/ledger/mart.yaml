martlet: 1
name: ledger
description: A card issuer's ledger in euros and pounds, from November 2025. Amounts in the two are never added together.
source: ledger.duckdb
today: 2026-05-12

tables:
  holders:
    description: The people who own accounts.
    synonyms: [customers, account holders, cardholders]
    key: id
    label: name
    display: [name, country, plan]
    columns:
      country: {values: {United Kingdom: [UK, Britain], Ireland: [], Portugal: [], Netherlands: [Holland]}}
      plan: {description: Plus and metal have a monthly fee., synonyms: [subscription], values: [basic, plus, metal]}
  accounts:
    description: Each is in one currency. Some have had no event at all.
    key: id
    label: number
    display: [number, product, currency]
    time: opened_on
    columns:
      product: {synonyms: [account type], values: {current: [checking], savings: [], travel: []}}
      currency: {values: {EUR: [euros], GBP: [pounds, sterling]}}
      brought_forward_cents:
        description: The balance when the ledger starts, on 1 November 2025.
        unit: {column: currency}
        minor_units: 2
        agg: sum
  cards:
    description: An account has up to three, and a savings account none.
    key: id
    label: last_four
    display: [last_four, form]
    time: none
    columns:
      form: {synonyms: [card type], values: {physical: [plastic], virtual: []}}
      frozen: {description: Blocked by its holder as of today.}
  merchants:
    description: Where cards are used.
    synonyms: [retailers]
    key: id
    label: name
    columns:
      category: {null_label: Uncategorised}
  events:
    description: The raw ledger. Only posted events move a balance, and they count on the day of posting.
    synonyms: [transactions, entries]
    key: id
    label: id
    display: [id, posted_on, kind, amount_cents]
    time: posted_on
    filter: status = 'posted'
    columns:
      kind: {synonyms: [type], values: [purchase, refund, deposit, withdrawal, fee, transfer_out, transfer_in]}
      status: {values: {posted: [settled], pending: [], void: [voided, cancelled]}}
      amount_cents: &money
        description: Positive for money in, and negative for money out.
        unit: {column: accounts.currency}
        minor_units: 2
        agg: sum
      occurred_at: {description: When the holder acted. Posting may be up to five days later., synonyms: [made]}
      posted_on: {description: Null for pending and void events., nullable: true}
      card_id: {description: For purchases and refunds., nullable: true}
      merchant_id: {description: For purchases and refunds., nullable: true}
      refund_of: {description: "The purchase that a refund gives back, in whole or in part.", nullable: true}
      transfer_reference: {description: Shared by the two sides of a transfer., nullable: true}
  daily_balances:
    description: One row for every account and day, built from posted events.
    key: [account_id, day]
    time: day
    columns:
      opening_cents: {<<: *money, description: At the start of the day., agg: level, stock: start}
      money_in_cents: {<<: *money, description: "All that came in, transfers too."}
      money_out_cents: {<<: *money, description: "All that went out, transfers too, as a positive amount."}
      closing_cents: {<<: *money, description: At the end of the day., agg: level}
  daily_card_spend:
    description: One row for each card, day and category with a posted purchase or refund.
    key: [card_id, day, category]
    time: day
    columns:
      category:
        values:
          Groceries: [supermarkets]
          Dining: [restaurants, eating out]
          Transport: []
          Travel: []
          Clothing: [clothes]
          Electronics: []
          Entertainment: []
          Health: []
          Utilities: [bills]
          Uncategorised: [uncategorized]
      purchases: {agg: sum}
      spent_cents: {<<: *money, description: "Purchases, as a positive amount."}
      refunded_cents: {<<: *money, description: "Refunds posted that day, whenever the purchase was."}

joins:
  - {from: accounts.holder_id, to: holders.id}
  - {from: cards.account_id, to: accounts.id}
  - {from: events.account_id, to: accounts.id}
  - {from: events.card_id, to: cards.id}
  - {from: events.merchant_id, to: merchants.id}
  - {from: events.refund_of, to: events.id, name: original purchase}
  - {from: daily_balances.account_id, to: accounts.id}
  - {from: daily_card_spend.card_id, to: cards.id}

metrics:
  gross_spend: &flow
    description: Card purchases, before refunds.
    table: daily_card_spend
    sql: sum(spent_cents)
    requires: [time_window]
    format: money
  refunds: {<<: *flow, description: Money given back to cards., sql: sum(refunded_cents)}
  net_spend:
    <<: *flow
    description: Card purchases less refunds.
    synonyms: [net card spend]
    sql: sum(spent_cents - refunded_cents)
  purchase_count: {synonyms: [number of purchases], table: daily_card_spend, sql: sum(purchases)}
  average_purchase: {formula: gross_spend / purchase_count, format: money}
  refund_rate: {description: Refunds as a share of gross spend., formula: refunds / gross_spend, format: percent}
  cards_used: {table: daily_card_spend, sql: count(DISTINCT card_id), where: purchases > 0, requires: [time_window]}
  merchant_takings:
    <<: *flow
    description: Net spend read from the raw events, which know the merchant.
    synonyms: [takings]
    table: events
    sql: sum(-amount_cents)
    where: kind IN ('purchase', 'refund')
  deposits: {<<: *flow, description: Pay and top-ups., table: events, sql: sum(amount_cents), where: kind = 'deposit'}
  fee_income: {<<: *flow, description: Plan fees., synonyms: [fees], table: events, sql: sum(-amount_cents), where: kind = 'fee'}
  amount_transferred:
    <<: *flow
    description: Moved between a holder's own accounts. Each transfer counts once.
    table: events
    sql: sum(amount_cents)
    where: kind = 'transfer_in'
  money_in: {<<: *flow, description: Every credit., synonyms: [inflow], table: daily_balances, sql: sum(money_in_cents)}
  money_out: {<<: *flow, description: Every debit., synonyms: [outflow], table: daily_balances, sql: sum(money_out_cents)}
  opening_balance: {<<: *flow, description: At the start of the period., table: daily_balances, sql: sum(opening_cents)}
  closing_balance:
    <<: *flow
    description: At the end of the period.
    synonyms: [balance, ending balance]
    table: daily_balances
    sql: sum(closing_cents)

segments:
  overdrawn: {table: daily_balances, where: closing_cents < 0}
  paid_plans: {synonyms: [subscribers], table: holders, where: plan <> 'basic'}

ambiguous:
  spend: {synonyms: [spending, card spend], between: [gross_spend, net_spend]}

verified:
  - question: Which accounts are idle?
    sql: |
      SELECT number, product, currency FROM accounts
      WHERE NOT EXISTS (SELECT 1 FROM events WHERE events.account_id = accounts.id)
      ORDER BY number
  - question: How much is waiting to be posted?
    sql: |
      SELECT accounts.currency, count(*) AS events, sum(events.amount_cents) AS amount_cents
      FROM events JOIN accounts ON accounts.id = events.account_id
      WHERE events.status = 'pending'
      GROUP BY accounts.currency
      ORDER BY accounts.currency

default_role: controller
roles:
  controller: {}
  analyst:   # the daily marts, without people or single events
    deny: [holders.name, holders.email, events]
    mask: [cards.last_four]
  support:
    deny: [daily_balances, accounts.brought_forward_cents]
    approve: [holders.email]
