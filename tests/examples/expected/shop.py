"""The answers to the shop's suite. Today is Monday 15 June 2026."""

from datetime import date, timedelta

from expected.rows import Answer, Measure, Row, Rows, distinct, mean, ratio, share, top, total, within

ROLE = "executive"
TABLES = ["regions", "customers", "categories", "products", "orders", "order_items"]

revenue, profit, units = total("revenue"), total("profit"), total("quantity")
order_count = distinct("order_id")
margin, order_value = ratio(profit, revenue), ratio(revenue, order_count)


def growth_in_2025(items: Rows) -> float:
    before, after = revenue(items.during("2024")), revenue(items.during("2025"))
    return float((after - before) / before)


def largest_drop(items: Rows, column: str, measure: Measure, before: str, after: str) -> Answer:
    drops = items.by(column, lambda rows: measure(rows.during(before)) - measure(rows.during(after)))
    return [row[:1] for row in top(1, drops)]


def top_of_each(count: int, answer: Answer) -> Answer:
    groups = {row[0] for row in answer}
    return [best for group in groups for best in top(count, [row for row in answer if row[0] == group])]


def for_every_product(products: Rows, items: Rows, measure: Measure) -> Answer:
    return [[product.name, measure(items.where("product_id", product.id))] for product in products]


def monday(order: Row) -> str:
    day = date.fromisoformat(order.day)
    return str(day - timedelta(days=day.weekday()))


def price_band(product: Row) -> str:
    return "premium" if product.list_price >= 100 else "mid-range" if product.list_price >= 25 else "budget"


def answers(
    regions: Rows, customers: Rows, categories: Rows, products: Rows, all_orders: Rows, items: Rows
) -> dict[str, Answer]:
    customers = customers.join("region", regions)
    customers.add(day=lambda row: row.signed_up_on, source=lambda row: row.referral_source or "Unknown")
    products = products.join("category", categories).add(band=price_band)
    all_orders = all_orders.join("customer", customers).add(
        day=lambda row: row.ordered_at[:10],
        week=monday,
        month=lambda row: row.day[:7] + "-01",
        quarter=lambda row: f"{row.day[:4]}-{(int(row.day[5:7]) - 1) // 3 * 3 + 1:02}-01",
        year=lambda row: row.day[:4] + "-01-01",
        coupon=lambda row: row.coupon or "No coupon",
    )
    counted = ("processing", "shipped", "delivered")
    orders, waiting = all_orders.where("status", *counted), all_orders.where("status", "processing")
    items = items.join("order", all_orders).join("product", products).where("status", *counted)
    items.add(
        gross=lambda row: row.quantity * row.unit_price,
        revenue=lambda row: row.gross - row.discount,
        profit=lambda row: row.revenue - row.quantity * row.unit_cost,
    )
    in_2024, in_2025, in_2026, in_may = map(items.during, ["2024", "2025", "2026", "2026-05"])
    orders_2025, midwest = orders.during("2025"), in_2025.where("region", "Midwest")
    late = orders.keep(lambda row: (row.days_to_ship or 0) > 3)
    electronics = items.where("department", "Electronics")
    pacific = items.where("region", "Pacific")
    return {
        "dev-01": in_2025.overall(revenue),
        "dev-02": in_may.by("department", units, revenue),
        "dev-03": orders.during("2024-07", "2024-09").by("channel payment_method", len),
        "dev-04": items.during("2026-03").where("product", "Dutch Oven").overall(units),
        "dev-05": items.during("2025-01", "2025-06").where("brand", "Maison Édouard").overall(revenue),
        "dev-06": in_2026.where("category", "Camping", "Garden", "Cycling").overall(revenue),
        "dev-07": orders_2025.without("coupon", "LOYAL15").overall(len),
        "dev-08": products.keep(lambda row: 50 <= row.list_price <= 100).show("name list_price"),
        "dev-09": items.keep(lambda row: row.discount > row.unit_price).overall(len),
        "dev-10": late.during(str(date(2026, 6, 15) - timedelta(days=90)), "2026-06-14").by("region", len),
        "dev-11": in_2025.where("product", "Turntable").overall(distinct("customer_id")),
        "dev-12": orders.where("channel", "phone").overall(mean("shipping_fee")),
        "dev-13": in_2025.overall(share(revenue, "segment", "business")),
        "dev-14": [row for row in in_2025.by("brand", revenue) if row[1] > 100_000],
        "dev-15": in_2025.by("month", profit),
        "dev-16": items.by("channel", within(revenue, "2026-04"), within(revenue, "2026-05")),
        "dev-17": items.overall(growth_in_2025),
        "dev-18": largest_drop(items, "category", units, "2025-12", "2026-01"),
        "dev-19": top(10, in_2025.by("customer", revenue)),
        "dev-20": top(3, in_2024.by("state", revenue), lowest=True),
        "dev-21": top_of_each(2, items.by("department product", units)),
        "dev-22": [[len(customers) - distinct("customer_id")(all_orders)]],
        "dev-23": for_every_product(products.where("brand", "Quillon"), in_2025, units),
        "dev-24": regions.where("name", "Midwest").show("manager"),
        "dev-25": top(len(categories), items.during("2025-02", "2026-01").by("category", margin)),
        "dev-26": orders.keep(lambda row: (row.shipped_on or "").startswith("2026-02")).overall(len),
        "dev-27": customers.during("2026-03", "2026").by("source", len),
        "dev-28": all_orders.where("status", "cancelled").by("year", len),
        "dev-29": products.where("units_in_stock", 0).where("discontinued", False).show("name brand"),
        "dev-30": items.during("2026-06-08", "2026-06-14").by("segment", order_value),
        "dev-31": items.during("2025-11-24", "2025-12-01").by("band", revenue),
        "dev-32": pacific.during("2026-05").overall(revenue),
        "dev-33": top(3, orders_2025.where("region", "Northeast").by("city", len)),
        "dev-34": midwest.by("channel", ratio(revenue, lambda _: revenue(midwest))),
        "holdout-01": in_2024.overall(total("discount")),
        "holdout-02": in_may.by("region", revenue, profit, order_count),
        "holdout-03": items.during("2025-07", "2025-12").by("department segment", units),
        "holdout-04": items.where("customer", "Ingrid Nguyen").overall(revenue),
        "holdout-05": items.during("2025-04", "2025-06").where("brand", "O'Dell & Daughters").overall(total("gross")),
        "holdout-06": orders.during("2026-06-14").where("channel", "app", "web").overall(len),
        "holdout-07": in_2025.without("category", "Furniture", "Audio").by("category", revenue),
        "holdout-08": products.keep(lambda row: row.units_in_stock < 40).show("name units_in_stock"),
        "holdout-09": items.keep(lambda row: row.unit_price < row.list_price).overall(len),
        "holdout-10": items.during("2000", "2024-06").without("coupon", "No coupon").overall(revenue),
        "holdout-11": in_may.where("city", "Tucson").overall(distinct("product_id")),
        "holdout-12": products.by("brand", mean("list_price")),
        "holdout-13": orders_2025.overall(share(len, "shipping_fee", 0)),
        "holdout-14": [row for row in orders_2025.by("customer", len) if row[1] >= 18],
        "holdout-15": orders.during("2026-03-02", "2026-03-29").by("week", len),
        "holdout-16": electronics.overall(within(units, "2025-01", "2025-03"), within(units, "2026-01", "2026-03")),
        "holdout-17": items.by("region", growth_in_2025),
        "holdout-18": largest_drop(items, "brand", revenue, "2025-11", "2026-02"),
        "holdout-19": top(5, in_2026.by("product", profit)),
        "holdout-20": top(1, in_2025.by("month", revenue), lowest=True),
        "holdout-21": top_of_each(1, in_2024.by("region category", revenue)),
        "holdout-22": products.without("id", *in_2026.values("product_id")).show("name"),
        "holdout-23": for_every_product(products.where("brand", "Tarnridge"), in_may, revenue),
        "holdout-24": products.where("name", "Chef's Knife").show("sku"),
        "holdout-25": top(4, orders.during("2026-02", "2026").by("payment_method", total("shipping_fee")), lowest=True),
        "holdout-26": customers.during("2025").where("segment", "education").overall(len),
        "holdout-27": all_orders.where("status", "returned").by("channel", len),
        "holdout-28": [[len(waiting), min(waiting.values("ordered_at"))]],
        "holdout-29": orders.during("2026-05-16", "2026-06-14").by("channel", mean("days_to_ship")),
        "holdout-30": items.during("2025-12").by("coupon", ratio(total("discount"), total("gross"))),
        "holdout-31": customers.where("region", "Southeast").by("state", len),
        "holdout-32": in_2025.where("region", "Southwest").by("quarter", margin),
        "holdout-33": pacific.during("2026-06").overall(distinct("customer_id")),
        "stress-01": in_may.by("channel", revenue),
        "stress-02": in_2025.where("product", "Wireless Headphones").overall(units),
        "stress-03": top(3, in_2024.by("category", profit)),
        "stress-04": in_2026.overall(order_value),
        "stress-05": orders.during("2026-01").where("shipping_fee", 0).overall(len),
        "stress-06": pacific.during("2025").where("city", "San José").overall(revenue),
        "stress-07": [row for row in in_2025.by("state", revenue) if row[1] >= 100_000],
        "stress-08": items.during("2025-07").where("department", "Outdoors").overall(revenue),
        "stress-09": orders.during("2026-05").where("region", "Southeast").by("channel", len),
        "stress-10": in_2025.where("channel", "marketplace").by("brand", units),
        "stress-11": items.during("2024-02-29").overall(revenue),
    }
