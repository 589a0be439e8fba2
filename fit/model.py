"""The two models: one ranks a question's readings, and one says how sure the best is."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.float64]
RANK_PENALTY = 2.0  # on the squares of the weights
CONFIDENCE_PENALTY = 20.0
KINDS = ("drafted", "one table", "written")  # of marts; as in english/parse/evidence.h
OWN_SHARE = 0.7  # each kind's own weights are held closer to zero than those that all share
RIVALS = 5  # the readings whose rows are compared; as in english/dialogue/decision.cpp
TIE = 0.25  # a rival this close, with other rows, is always offered
BIAS, ODDS, SCORE, EMPTY = "confidence|bias|", "confidence|odds|", "confidence|cost|", "confidence|no rows|"


@dataclass
class Reading:
    features: Counter[str]
    cost: float
    barred: bool  # it can only be offered
    right: bool
    columns: frozenset[int] | None  # a hash of each column's values; None if it did not run
    rows: int
    empty: bool
    sql: str
    outline: str
    weight: float  # of its question
    kind: str  # of its mart

    def gives_the_rows_of(self, other: "Reading") -> bool:
        if self.columns is None or other.columns is None:
            return False
        return self.rows == other.rows and (self.columns <= other.columns or other.columns <= self.columns)


Question = list[Reading]
Weights = dict[str, float]


def minimise(objective: Callable[[Vector], tuple[float, Vector]], size: int) -> Vector:
    """L-BFGS from zero, with a halving line search."""
    point = np.zeros(size)
    value, gradient = objective(point)
    history: list[tuple[Vector, Vector]] = []
    for _ in range(120):
        direction, shares = -gradient, []
        for moved, turned in reversed(history):
            shares.append(moved @ direction / (moved @ turned))
            direction = direction - shares[-1] * turned
        direction = direction * (
            history[-1][0] @ history[-1][1] / (history[-1][1] @ history[-1][1]) if history else 1e-3
        )
        for (moved, turned), share in zip(history, reversed(shares), strict=True):
            direction = direction + (share - turned @ direction / (moved @ turned)) * moved
        while (tried := objective(point + direction))[0] > value + 1e-4 * (gradient @ direction):
            direction = direction / 2
        if direction @ (tried[1] - gradient) > 1e-12:
            history = [*history[-9:], (direction, tried[1] - gradient)]
        point, gained, (value, gradient) = point + direction, value - tried[0], tried
        if gained < 1e-5 * abs(value):
            break
    return point


class Matrix:
    """Sparse rows of named features."""

    def __init__(self, rows: list[dict[str, float]]) -> None:
        self.names: dict[str, int] = {}
        self.height = len(rows)
        self.row = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        self.column = np.array(
            [self.names.setdefault(name, len(self.names)) for row in rows for name in row], dtype=int
        )
        self.value = np.array([value for row in rows for value in row.values()], dtype=float)

    def times(self, weights: Vector) -> Vector:
        return np.bincount(self.row, self.value * weights[self.column], self.height).astype(float)

    def transposed_times(self, vector: Vector) -> Vector:
        return np.bincount(self.column, self.value * vector[self.row], len(self.names)).astype(float)


def wanted(question: Question) -> list[bool]:
    """The right readings; of those, the ones that know every word, if any does."""
    whole = [reading.right and ":unknown]" not in reading.outline for reading in question]
    return whole if any(whole) else [reading.right for reading in question]


def fit_ranking(questions: list[Question]) -> dict[str, Weights]:
    """For each kind of mart, the weights that make the right readings of each question together likeliest."""
    questions = [one for one in questions if 0 < sum(wanted(one)) < len(one)]
    rows: list[dict[str, float]] = []
    for one in questions:
        first = one[0].features
        for reading in one:
            own = reading.features
            row = {name: own[name] - first[name] for name, _ in own.items() ^ first.items()}
            rows.append(row | {f"{reading.kind}\t{name}": OWN_SHARE * value for name, value in row.items()})
    matrix = Matrix(rows)
    readings = [reading for one in questions for reading in one]
    cost, right = np.array([r.cost for r in readings]), np.array([each for one in questions for each in wanted(one)])
    owner = np.repeat(np.arange(len(questions)), [len(one) for one in questions])
    weight = np.array([one[0].weight for one in questions])
    starts = np.cumsum([0] + [len(one) for one in questions[:-1]])

    def objective(weights: Vector) -> tuple[float, Vector]:
        score = matrix.times(weights) - cost
        odds = np.exp(np.maximum(score - np.maximum.reduceat(score, starts)[owner], -200))
        whole, part = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        loss = weight @ np.log(whole / part) + RANK_PENALTY / 2 * weights @ weights
        slope = weight[owner] * (odds / whole[owner] - odds * right / part[owner])
        return loss, matrix.transposed_times(slope) + RANK_PENALTY * weights

    found = dict(zip(matrix.names, minimise(objective, len(matrix.names)), strict=True))
    shared = {name: value for name, value in found.items() if "\t" not in name}
    return {
        kind: {name: value + OWN_SHARE * found.get(f"{kind}\t{name}", 0) for name, value in shared.items()}
        for kind in KINDS
    }


def ranked(question: Question, weights: dict[str, Weights]) -> list[tuple[float, Reading]]:
    scores = [sum(weights[r.kind].get(name, 0) * n for name, n in r.features.items()) - r.cost for r in question]
    return sorted(zip(scores, question, strict=True), key=lambda pair: -pair[0])


def doubts_of(ranking: list[tuple[float, Reading]]) -> dict[str, float]:
    """What the confidence in a ranking's best reading is worked out from."""
    top_score, best = ranking[0]
    odds = [float(np.exp(score - top_score)) for score, _ in ranking[:RIVALS]]
    agreeing = sum(o for o, (_, r) in zip(odds, ranking, strict=False) if r is best or r.gives_the_rows_of(best))
    lead = float(np.log(agreeing / (sum(odds) - agreeing + 0.02)))
    return {**best.features, BIAS: 5, ODDS: lead * 3, SCORE: best.cost, EMPTY: float(best.empty)}


def fit_confidence(rankings: list[list[tuple[float, Reading]]]) -> Weights:
    rankings = [ranking for ranking in rankings if ranking and not ranking[0][1].barred]
    matrix = Matrix([doubts_of(ranking) for ranking in rankings])
    weight = np.array([ranking[0][1].weight for ranking in rankings])
    sign = np.array([1.0 if ranking[0][1].right else -1.0 for ranking in rankings])

    def objective(weights: Vector) -> tuple[float, Vector]:
        margin = sign * matrix.times(weights)
        loss = weight @ np.logaddexp(0, -margin) + CONFIDENCE_PENALTY / 2 * weights @ weights
        return loss, matrix.transposed_times(
            -weight * sign * np.exp(-np.logaddexp(0, margin))
        ) + CONFIDENCE_PENALTY * weights

    weights = dict(zip(matrix.names, minimise(objective, len(matrix.names)), strict=True))
    # Spider has no question whose answer is "none", so it overstates how much an empty result tells.
    return {**weights, EMPTY: max(weights[EMPTY], -1.0)}


def confidence(ranking: list[tuple[float, Reading]], weights: Weights) -> float:
    if not ranking or ranking[0][1].barred:
        return 0
    top_score, best = ranking[0]
    if any(top_score - score < TIE and not r.gives_the_rows_of(best) for score, r in ranking[1:RIVALS]):
        return 0
    return float(1 / (1 + np.exp(-sum(weights.get(name, 0) * value for name, value in doubts_of(ranking).items()))))
