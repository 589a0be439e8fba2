// The charts. Each is a grid of labels and small drawings placed in percentages, so it fits any width and its text
// stays the page's own size.
import { button, download, element, shape } from "./elements.js";
import { csv } from "./format.js";

/**
 * @typedef {import("./elements.js").Child} Child
 * @typedef {import("./data.js").Interval} Interval
 * @typedef {{label: string, value: number, text: string, tone: string, interval?: Interval,
 *   outer?: Interval}} Estimate
 * @typedef {{low: number, high: number, label: (tick: number) => string}} Scale
 */

/** A titled card. With `data`, whose first row is its header, it offers that as a file.
 * @param {{title: string, lead?: string, data?: (string | number | null)[][]}} about @param {Child[]} content */
export function panel({ title, lead, data }, ...content) {
  const save =
    data && button("quiet", "CSV", () => download(`${title.toLowerCase().replace(/\W+/g, "-")}.csv`, csv(data)));
  save?.setAttribute("aria-label", `Download the data of ${title}`);
  const head = element("header", "", element("h2", "", title), save ?? null);
  return element("section", "panel", head, lead ? element("p", "lead", lead) : null, ...content);
}

/** @param {Estimate[]} estimates @param {Scale} scale */
export function intervalChart(estimates, { low, high, label }) {
  const x = (/** @type {number} */ value) => `${((value - low) / (high - low)) * 100}%`;
  const ticks = [0, 1, 2, 3, 4].map((step) => low + ((high - low) * step) / 4);
  const rules = () =>
    ticks.map((tick) => shape("line", { class: tick === 0 ? "zero" : "rule", x1: x(tick), x2: x(tick), y2: "100%" }));
  const span = (/** @type {string} */ kind, /** @type {Interval | undefined} */ ends) =>
    ends ? [shape("line", { class: kind, x1: x(ends[0]), x2: x(ends[1]), y1: "50%", y2: "50%" })] : [];
  const rows = estimates.flatMap((estimate) => [
    element("span", "label", estimate.label),
    shape(
      "svg",
      { class: estimate.tone, role: "img", "aria-label": `${estimate.label}: ${estimate.text}` },
      ...rules(),
      ...span("outer", estimate.outer),
      ...span("inner", estimate.interval),
      shape("circle", { cx: x(estimate.value), cy: "50%", r: 5.5 }),
    ),
    element("span", "value", estimate.text),
  ]);
  const labels = ticks.map((tick) => shape("text", { x: x(tick), y: 16 }, new Text(label(tick))));
  return element("div", "intervals", ...rows, shape("svg", { class: "axis", "aria-hidden": "true" }, ...labels));
}

/** @param {number} share of the longest bar @param {string} tone @param {string} text */
export function bar(share, tone, text) {
  const drawing = shape(
    "svg",
    { class: tone, "aria-hidden": "true" },
    shape("rect", { width: `${share * 100}%`, height: "100%", rx: 3 }),
  );
  return element("span", share === 0 ? "bar empty" : "bar", element("span", "", text), drawing);
}

const armColours = 6;
/** @param {number} index */
export const armTone = (index) => `arm${index % armColours}`;
