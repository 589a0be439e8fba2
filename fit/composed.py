"""Long questions over the clinic mart, each put together from clauses whose forms are known.

People's questions are mostly short, and from those alone the fit would learn to doubt every long one.
"""

import random
from collections.abc import Iterator

Clause = tuple[str, str]  # its English, and its form
COUNT = 160

VISIT_FIGURES = [
    ("count of visits", "count(visits)"),
    ("total fees", "total_fees"),
    ("fee margin", "fee_margin"),
    ("average duration", "avg(visits.duration_minutes)"),
    ("max duration", "max(visits.duration_minutes)"),
]
LINE_FIGURES = [
    ("revenue", "revenue"),
    ("units sold", "units_sold"),
    ("number of visit lines", "count(visit_lines)"),
    ("mean quantity", "avg(visit_lines.quantity)"),
    ("minimum quantity", "min(visit_lines.quantity)"),
    ("sum of quantity", "sum(visit_lines.quantity)"),
]
VISIT_GROUPS = [
    ("visit channel", "visits.channel"),
    ("patient city", "patients.city"),
    ("clinic", "clinics"),
    ("region", "clinics.region"),
    ("age band", "age_band"),
    ("doctor", "doctors"),
    ("quarter", "quarter"),
]
LINE_GROUPS = [("treatment", "treatments"), ("category", "treatments.category")]
# Of the conditions in one list, a question has at most one.
VISIT_CONDITIONS = [
    [
        ("where visit channel is web or phone", "visits.channel in ('web', 'phone')"),
        ("excluding web", "not visits.channel = 'web'"),
    ],
    [("in Leeds", "patients.city = 'Leeds'"), ("other than York or Hull", "not patients.city in ('York', 'Hull')")],
    [
        ("for Riverside", "clinics.name = 'Riverside'"),
        ("where clinic is not Hillcrest", "not clinics.name = 'Hillcrest'"),
    ],
    [("where age is at least 30", "patients.age >= 30"), ("where age is not over 70", "not patients.age > 70")],
    [("apart from long visits", "not long_visits")],
]
LINE_CONDITIONS = [
    [
        ("for Imaging or Vaccines", "treatments.category in ('Imaging', 'Vaccines')"),
        ("where category is not Imaging", "not treatments.category = 'Imaging'"),
        ("other than MRI", "not treatments.name = 'MRI'"),
    ]
]
PERIODS = [
    ("in 2025", "2025"),
    ("from 1 March 2024 to Jun 30, 2025", "2024-03-01..2025-06-30"),
    ("between 2024-05-01 and 2025-10-31", "2024-05-01..2025-10-31"),
    ("since 1 July 2024", "2024-07-01.."),
]


def joined(clauses: list[Clause], english: str, form: str) -> Clause:
    return english.join(words for words, _ in clauses), form.join(text for _, text in clauses)


def composed_questions() -> Iterator[Clause]:
    chance = random.Random(17)
    for _ in range(COUNT):
        of_lines = chance.random() < 0.6
        figures = chance.sample(LINE_FIGURES if of_lines else VISIT_FIGURES, chance.randint(1, 2))
        groups = chance.sample(VISIT_GROUPS + LINE_GROUPS * of_lines, chance.randint(0, 2))
        kinds = chance.sample(VISIT_CONDITIONS + LINE_CONDITIONS * of_lines, chance.randint(0, 3))
        conditions = [chance.choice(kind) for kind in kinds]
        words, form = joined(figures, " and ", ", ")
        words = chance.choice(["", "show me ", "what is the ", "please give me the "]) + words
        if groups:
            names, fields = joined(groups, " and ", ", ")
            words, form = (
                words + chance.choice([" by ", " for each ", " broken down by "]) + names,
                f"{form} by {fields}",
            )
        rest = [clause for clause, _ in conditions]
        if conditions:
            form += " where " + joined(conditions, " ", " and ")[1]
        if chance.random() < 0.5:
            period, dates = chance.choice(PERIODS)
            rest.insert(chance.randint(0, len(rest)), period)
            form += f" during '{dates}'"
        words = " ".join([words, *rest])
        if groups and chance.random() < 0.25:
            words, form = words + ", having visit count >= 3", form + " having visit_count >= 3"
        if len(groups) == 1 and chance.random() < 0.3:
            words, form = words + ", top 2", f"{form} order by {figures[0][1]} desc limit 2"
        yield words + chance.choice(["", "?", ". Thanks!"]), "form: " + form
