# Two of the shop example's tables, so that a small model on one core can read the whole prompt.
martlet: 1
name: small_shop
description: An online shop's orders and catalogue.
source: shop.duckdb
today: 2026-06-15

tables:
  orders:
    description: Cancelled and returned orders do not count as sales.
    key: id
    time: ordered_at
    filter: status NOT IN ('cancelled', 'returned')
    columns:
      status:
        values: {processing: [unshipped], shipped: [], delivered: [], cancelled: [], returned: []}
      channel:
        values: {web: [website], app: [mobile], marketplace: [], phone: []}
      payment_method:
        values: {card: [], wallet: [], invoice: [], voucher: [gift card]}
      coupon: {values: [WELCOME10, LOYAL15, THANKS25], nullable: true}
      shipping_fee: {unit: USD}
  products:
    key: id
    label: name
    columns:
      list_price: {unit: USD}
      unit_cost: {unit: USD}
