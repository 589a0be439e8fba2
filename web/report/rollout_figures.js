// The methods side by side, and their training curves.
import { armTone, bar, intervalChart, panel } from "./charts.js";
import { element, table } from "./elements.js";
import { amount, counted, percent, spoken } from "./format.js";
import { isSmoothed, lineChart } from "./line_chart.js";
import { curves, methodNumber, methods } from "./rollout_data.js";

/**
 * @typedef {import("./rollout_data.js").Method} Method
 * @typedef {import("./rollout_data.js").Figures} Figures
 * @typedef {{key: "exact_match" | "turns", title: string, written: (value: number) => string, most: number}} Measure
 */

/** @param {string} name */
export const toneOf = (name) => armTone(methodNumber(name));

const mostTurns = Math.max(
  1,
  ...methods.flatMap((method) => [method, ...method.by_difficulty].map((figures) => figures.turns.high)),
);
/** @type {Measure[]} */
export const measures = [
  { key: "exact_match", title: "Exact match", written: percent, most: 1 },
  { key: "turns", title: "Average turns", written: (turns) => turns.toFixed(1), most: 4 * Math.ceil(mostTurns / 4) },
];

/** @param {Method} method */
export function methodCard(method) {
  const facts = [
    `reward ${amount(method.reward.mean)}`,
    `${amount(method.invalid_turns.mean)} invalid turns`,
    `${counted(method.tasks, "task")} × ${counted(method.seeds, "seed")}`,
  ];
  return element(
    "article",
    "card",
    element("h2", "", element("i", toneOf(method.name)), method.name),
    element(
      "p",
      "score",
      element("strong", "", percent(method.exact_match.mean)),
      `in ${method.turns.mean.toFixed(1)} turns`,
    ),
    element("p", "small", facts.join(" · ")),
    method.failed > 0 &&
      element("p", "alarm", `The model could not be reached in ${counted(method.failed, "episode")}`),
  );
}

/** @param {Measure} measure */
export function acrossMethods({ key, title, written, most }) {
  const estimates = methods.map(({ name, [key]: { mean, low, high } }) => ({
    label: name,
    value: mean,
    interval: /** @type {[number, number]} */ ([low, high]),
    tone: toneOf(name),
    text: written(mean),
  }));
  const data = [["method", "mean", "low", "high"], ...estimates.map((one) => [one.label, one.value, ...one.interval])];
  const label = (/** @type {number} */ tick) => written(tick).replace(".0", "");
  const lead = "The mean over seeds. A line runs from the lowest seed to the highest.";
  return panel({ title, lead, data }, intervalChart(estimates, { low: 0, high: most, label }));
}

/** @param {Measure} measure */
export function byDifficulty({ key, title, written, most }) {
  const names = [...new Set(methods.flatMap((method) => method.by_difficulty.map((group) => group.name)))];
  const rows = methods.map((method) => [
    method.name,
    ...names.map((name) => {
      const mean = method.by_difficulty.find((group) => group.name === name)?.[key].mean;
      return mean === undefined ? "–" : bar(mean / most, toneOf(method.name), written(mean));
    }),
  ]);
  const data = methods.flatMap((method) =>
    method.by_difficulty.map((group) => [method.name, group.name, group.tasks, group[key].mean]),
  );
  return (
    names.length > 0 &&
    panel(
      { title: `${title}, by difficulty`, data: [["method", "difficulty", "tasks", "mean"], ...data] },
      table("shares", ["Method", ...names], rows),
    )
  );
}

/** A panel for each figure that the curves have, the reward first. */
export function trainingCurves() {
  const figures = [...new Set(curves.map((curve) => curve.figure))];
  return figures
    .toSorted((a, b) => Number(b === "reward") - Number(a === "reward"))
    .map((figure) => {
      const lines = curves
        .filter((curve) => curve.figure === figure)
        .map(({ method, points }) => ({ label: method, tone: toneOf(method), points }));
      const title = `Training: ${spoken(figure)}`;
      const lead = `By step.${lines.some(isSmoothed) ? " A heavy line over a faint one is its running mean." : ""}`;
      const data = lines.flatMap((line) => line.points.map((point) => [line.label, ...point]));
      return panel({ title, lead, data: [["method", "step", figure], ...data] }, ...lineChart(lines, title));
    });
}
