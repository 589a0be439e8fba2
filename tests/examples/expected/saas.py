"""The answers to the saas suite. Today is Wednesday 17 June 2026."""

import statistics
from datetime import datetime, timedelta
from decimal import Decimal

from expected.rows import Answer, Row, Rows, distinct, mean, ratio, total

ROLE = "executive"
TABLES = [
    "accounts", "users", "plans", "subscriptions", "invoices", "exchange_rates", "events", "tickets", "tags",
    "ticket_tags",
]  # fmt: skip
TODAY = "2026-06-17"

mrr = total("mrr_cents")


def in_force(subscriptions: Rows, day: str) -> Rows:
    return subscriptions.keep(lambda row: row.valid_from <= day < (row.valid_to or "9999"))


def followed(subscriptions: Rows, first: str, last: str) -> Rows:
    """A row for each account that paid on the first day, with its MRR on both."""
    later = dict(map(tuple, in_force(subscriptions, last).by("account_id", mrr)))
    return Rows(
        Row(channel=channel, before=before, after=later.get(account, 0), churned=int(account not in later))
        for account, channel, before in in_force(subscriptions, first).by("account_id channel", mrr)
    )


def between(start: str, end: str) -> timedelta:
    return datetime.fromisoformat(end) - datetime.fromisoformat(start)


def p95_hours(tickets: Rows) -> float:
    hours = [between(row.opened_at, row.resolved_at) / timedelta(hours=1) for row in tickets if row.resolved_at]
    return statistics.quantiles(hours, n=20, method="inclusive")[-1]


def answers(
    accounts: Rows,
    users: Rows,
    plans: Rows,
    subscriptions: Rows,
    invoices: Rows,
    rates: Rows,
    events: Rows,
    tickets: Rows,
    tags: Rows,
    ticket_tags: Rows,
) -> dict[str, Answer]:
    accounts = accounts.where("deleted_at", None)
    live = set(accounts.values("id"))
    users, subscriptions, invoices, events, tickets = (
        rows.keep(lambda row: row.account_id in live) for rows in (users, subscriptions, invoices, events, tickets)
    )
    subscriptions = subscriptions.join("account", accounts).join("plan", plans)
    invoices = invoices.without("status", "void").add(day=lambda row: row.issued_on)
    events.add(day=lambda row: row.occurred_at[:10])

    def in_dollars(invoice: Row) -> Decimal:
        quotes = [(rate.quoted_on, rate.usd_rate) for rate in rates if rate.quoted_on <= invoice.issued_on]
        return Decimal(invoice.amount_cents) * (1 if invoice.currency == "USD" else max(quotes)[1])

    first_paid = dict(
        map(tuple, invoices.where("status", "paid").by("account_id", lambda rows: min(rows.values("paid_on"))))
    )
    active = set(events.during("2026-02").values("account_id"))
    accounts.add(
        day=lambda row: row.signed_up_at[:10],
        converted=lambda row: int(row.id in first_paid and between(row.day, first_paid[row.id]).days < 30),
        active_in_february=lambda row: int(row.id in active),
    )
    now, last_year = in_force(subscriptions, TODAY), accounts.during("2025")
    net = ratio(total("after"), total("before"))
    counted = set(tickets.values("id"))
    return {
        "saas-01": now.overall(mrr),
        "saas-02": in_force(subscriptions, "2025-12-31").by("plan", mrr),
        "saas-03": [
            [day[:8] + "01", mrr(in_force(subscriptions, day))] for day in ("2026-01-31", "2026-02-28", "2026-03-31")
        ],
        "saas-04": now.where("country", "Germany").overall(distinct("account_id")),
        "saas-05": followed(subscriptions, "2026-04-30", "2026-05-31").overall(mean("churned")),
        "saas-06": followed(subscriptions, "2025-12-31", "2026-03-31").overall(total("churned")),
        "saas-07": followed(subscriptions, "2025-06-17", TODAY).overall(net),
        "saas-08": followed(subscriptions, "2024-12-31", "2025-12-31").by("channel", net),
        "saas-09": [[sum(map(in_dollars, invoices.during("2026-05")))]],
        "saas-10": invoices.during("2025").by("currency", total("amount_cents")),
        "saas-11": invoices.where("status", "open").overall(len),
        "saas-12": events.during("2026-06-08", "2026-06-14").overall(distinct("user_id")),
        "saas-13": events.during("2026-04").by("platform", distinct("user_id")),
        "saas-14": last_year.by("channel", len),
        "saas-15": last_year.by("channel", mean("converted")),
        "saas-16": accounts.during("2026-01").overall(mean("active_in_february")),
        "saas-17": tickets.by("priority", p95_hours),
        "saas-18": ticket_tags.keep(lambda row: row.ticket_id in counted).join("tag", tags).by("tag", len),
        "saas-19": users.where("deleted_at", None).overall(len),
        "saas-20": now.where("account_id", 2).overall(mrr),
        "saas-21": last_year.where("country", "Spain").overall(len),
    }
