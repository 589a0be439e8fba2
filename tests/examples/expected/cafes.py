"""The answers to the cafes' suite. Today is Monday 20 April 2026, and each restaurant's days follow its own clock."""

from datetime import datetime
from zoneinfo import ZoneInfo

from expected.rows import Answer, Rows, distinct, mean, ratio, share, top, total, within

ROLE = "head_office"
TABLES = ["restaurants", "courses", "dishes", "employees", "shifts", "guests", "orders", "order_lines"]

sales, tips = total("sales"), total("tip_cents")


def local_day(instant: str, zone: str) -> str:
    return str(datetime.fromisoformat(instant).astimezone(ZoneInfo(zone)).date())


def regulars(orders: Rows, guests: Rows) -> Answer:
    names = {guest.id: guest.name for guest in guests}
    visits = sorted(orders.without("guest_id", None).by("guest_id", len))  # so that ties go by key
    return [[names[guest], count] for guest, count in top(10, visits)]


def answers(
    restaurants: Rows,
    courses: Rows,
    dishes: Rows,
    employees: Rows,
    shifts: Rows,
    guests: Rows,
    all_orders: Rows,
    all_lines: Rows,
) -> dict[str, Answer]:
    shifts = shifts.join("employee", employees).join("restaurant", restaurants)
    shifts.add(day=lambda row: local_day(row.started_at, row.time_zone))
    all_orders = all_orders.join("restaurant", restaurants)
    all_orders.add(day=lambda row: local_day(row.placed_at, row.time_zone), month=lambda row: row.day[:7] + "-01")
    sold = all_lines.join("order", all_orders).where("status", "paid").join("dish", dishes.join("course", courses))
    sold.add(
        sales=lambda row: row.quantity * row.price_cents, profit=lambda row: row.sales - row.quantity * row.cost_cents
    )
    orders = {id: all_orders.where("restaurant_id", id).where("status", "paid") for id in restaurants.values("id")}
    lines = {id: sold.where("restaurant_id", id) for id in orders}
    last_week, voided = ("2026-04-13", "2026-04-19"), all_orders.where("status", "voided")
    return {
        "cafes-01": lines[1].during("2026-03").overall(sales),
        "cafes-02": lines[3].during("2026-03").overall(sales),
        "cafes-03": orders[3].during("2026-03-08").overall(len),
        "cafes-04": lines[3].during("2025-11-02").overall(sales),
        "cafes-05": orders[3].during("2026-03-06", "2026-03-10").by("day", len),
        "cafes-06": orders[8].during("2026-04-19").overall(tips),
        "cafes-07": [[sales(lines[6].during(*last_week)), total("party_size")(orders[6].during(*last_week))]],
        "cafes-08": lines[7].during("2026-01", "2026-03").by("month", sales),
        "cafes-09": top(5, lines[2].during("2026-02").by("dish", sales)),
        "cafes-10": lines[3].where("dish", "Crème Brûlée").overall(total("quantity")),
        "cafes-11": lines[5].during("2026").by("course", ratio(total("profit"), sales)),
        "cafes-12": orders[7].during("2026-03").overall(share(len, "channel", "takeaway", "delivery")),
        "cafes-13": orders[1].without("channel", "kiosk").by("channel", mean("rating")),
        "cafes-14": voided.where("restaurant_id", 2).during("2026-03-21", "2026-04-19").overall(len),
        "cafes-15": shifts.where("restaurant_id", 3).during("2026-01").by("job", total("pay_cents")),
        "cafes-16": lines[4].where("channel", "takeaway").overall(within(sales, "2026-02"), within(sales, "2026-03")),
        "cafes-17": dishes.where("restaurant_id", 6).where("vegetarian", True).show("name"),
        "cafes-18": regulars(orders[4], guests),
        "cafes-19": orders[3].where("employee_id", 35).during("2026-03").overall(tips),
        "cafes-20": orders[2].where("employee_id", 27).by("channel", len),
        "cafes-21": sold.where("region", "Mountain").by("restaurant", sales),
        "cafes-22": top(3, sold.by("restaurant", ratio(sales, distinct("order_id")))),
        "cafes-23": guests.join("restaurant", restaurants).where("tier", "gold").by("restaurant", len),
    }
