"""The answers to the ledger's suite. Today is Tuesday 12 May 2026.

The gold reads the daily marts. These come from the raw events instead.
"""

from expected.rows import Answer, Rows, distinct, ratio, share, top, total, within

ROLE = "controller"
TABLES = ["holders", "accounts", "cards", "merchants", "events"]

money_in, money_out = total("credit"), total("debit")


def net_out(events: Rows) -> int:
    return -int(sum(events.values("amount_cents")))


def balance(accounts: Rows, posted: Rows, day: str) -> int:
    """What the accounts hold at the end of a day, or of a month."""
    held = set(accounts.values("id"))
    moves = posted.keep(lambda row: row.account_id in held).during("2000", day)
    return sum(accounts.values("brought_forward_cents") + moves.values("amount_cents"))


def answers(holders: Rows, accounts: Rows, cards: Rows, merchants: Rows, events: Rows) -> dict[str, Answer]:
    accounts = accounts.join("holder", holders)
    posted = events.where("status", "posted").join("account", accounts).join("card", cards).join("merchant", merchants)
    posted.add(
        day=lambda row: row.posted_on,
        month=lambda row: row.day[:7] + "-01",
        credit=lambda row: max(row.amount_cents, 0),
        debit=lambda row: max(-row.amount_cents, 0),
    )
    on_cards, purchases = posted.where("kind", "purchase", "refund"), posted.where("kind", "purchase")
    euros, pounds = on_cards.where("currency", "EUR"), on_cards.where("currency", "GBP")
    in_euros, in_pounds = accounts.where("currency", "EUR"), accounts.where("currency", "GBP")
    savings, euro_events = in_pounds.where("product", "savings"), posted.where("currency", "EUR")
    paid_out = dict(map(tuple, posted.during("2000", "2026-04").by("number", net_out)))
    closing = [[row.number, row.brought_forward_cents - paid_out.get(row.number, 0)] for row in in_pounds]
    return {
        "ledger-01": euros.during("2026-03").overall(net_out),
        "ledger-02": on_cards.during("2026-04").by("currency", money_out, money_in),
        "ledger-03": pounds.where("category", "Dining").during("2026-01", "2026-03").by("month", net_out),
        "ledger-04": top(3, pounds.during("2026-04", "2026").by("category", money_out)),
        "ledger-05": euros.where("category", "Clothing").during("2026").overall(ratio(money_in, money_out)),
        "ledger-06": purchases.during("2026-05-04", "2026-05-10").by("form", len),
        "ledger-07": euros.during("2026-04").overall(share(money_out, "form", "virtual")),
        "ledger-08": pounds.without("category", "Groceries", "Utilities").overall(
            within(net_out, "2026-04-28", "2026")
        ),
        "ledger-09": euros.by("plan", within(money_out, "2025-12"), within(money_out, "2026-01")),
        "ledger-10": purchases.during("2026-02").overall(distinct("card_id")),
        "ledger-11": [[balance(in_euros, posted, "2026-03")]],
        "ledger-12": [[balance(savings, posted, "2026-01"), balance(savings, posted, "2026-02")]],
        "ledger-13": [[f"2026-0{month}-01", balance(in_euros, posted, f"2026-0{month}")] for month in range(1, 6)],
        "ledger-14": top(5, closing),
        "ledger-15": euro_events.during("2026-04").by("product", money_in, money_out),
        "ledger-16": holders.where("plan", "plus", "metal").by("country", len),
        "ledger-17": euros.where("merchant", "Café Mirabelle").during("2026-04").overall(net_out),
        "ledger-18": euro_events.where("kind", "fee").during("2026-01", "2026-03").by("country", net_out),
        "ledger-19": events.where("status", "pending").overall(len),
        "ledger-20": posted.where("kind", "withdrawal").during("2026-01").overall(len),
        "ledger-21": accounts.without("id", *cards.values("account_id")).overall(len),
        "ledger-22": accounts.without("id", *set(events.values("account_id"))).show("number product currency"),
    }
