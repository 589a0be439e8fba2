// Horizontal bars: plain, grouped and stacked. Where not all fit, they show the largest.
import { heading, isTime, nameOf, shortText, sizeOf, soFar } from "./cells.js";
import { element } from "./elements.js";
import { having } from "./parts.js";

/**
 * @typedef {import("./chart.js").Plot} Plot
 * @typedef {import("./types.js").Cell[]} Row
 * @typedef {{name: string, rows: Row[], size: number}} Category
 */

const mostBars = 20;
export const mostSeries = 6;

/** Rows under their names, in the order of their first. @param {Plot} plot @param {number[]} labels */
export function grouped({ result }, labels) {
  /** @type {Map<string, Row[]>} */
  const groups = new Map();
  for (const row of result.rows) {
    const name = nameOf(result, row, labels);
    groups
      .set(name, groups.get(name) ?? [])
      .get(name)
      ?.push(row);
  }
  return groups;
}

/** They keep the answer's order where it means something. @param {Plot} plot @param {Category[]} all
 * @param {number} most */
function largest({ result, labels }, all, most) {
  const format = result.formats[labels[0]];
  const hasOrder =
    !result.truncated && (isTime(format) || format.grain || format.kind === "number" || result.form?.order);
  const kept = new Set(all.toSorted((a, b) => Math.abs(b.size) - Math.abs(a.size)).slice(0, most));
  const shown = hasOrder ? all.filter((one) => kept.has(one)) : [...kept].sort((a, b) => b.size - a.size);
  const caption = `The ${shown.length} largest${result.truncated ? "" : ` of ${all.length.toLocaleString("en")}`}.`;
  return { shown, captions: shown.length < all.length || result.truncated ? [element("p", "small", caption)] : [] };
}

/** @param {number[]} sizes @returns {(size: number, tone: string, name: string) => HTMLElement} */
function scaleFor(sizes) {
  const low = Math.min(0, ...sizes);
  const span = Math.max(0, ...sizes) - low || 1;
  return (size, tone, name) => {
    const bar = having(element("span", name.includes(soFar) ? `${tone} unfinished` : tone), { title: name });
    bar.style.marginLeft = `${((Math.min(size, 0) - low) / span) * 100}%`;
    bar.style.width = `${(Math.abs(size) / span) * 100}%`;
    return bar;
  };
}

/** @param {string} name @param {HTMLElement[]} track @param {string} value */
const line = (name, track, value) =>
  element(
    "div",
    "",
    having(element("span", "name", name), { title: name }),
    element("span", "track", ...track),
    element("span", "value", value),
  );

/** @param {Plot} plot @param {HTMLElement[]} lines */
const ranking = ({ result, measure }, lines) =>
  having(element("div", "ranking", ...lines), {
    role: "img",
    "aria-label": `Bar chart of ${heading(result, measure)}; the table has the figures`,
  });

/** @param {Plot} plot @param {HTMLElement} made @param {Row} row */
function drilling({ drill }, made, row) {
  made.addEventListener("click", () => drill(row));
  return made;
}

/** @param {Plot} plot */
export function bars(plot) {
  const { result, labels, measure } = plot;
  const all = result.rows.map((row) => ({
    name: nameOf(result, row, labels),
    rows: [row],
    size: sizeOf(result, row, measure),
  }));
  const { shown, captions } = largest(plot, all, mostBars);
  const bar = scaleFor(shown.map(({ size }) => size));
  const lines = shown.map(({ name, rows: [row], size }) =>
    drilling(plot, line(name, [bar(size, size < 0 ? "arm4" : "arm0", name)], nameOf(result, row, [measure])), row),
  );
  return [ranking(plot, lines), ...captions];
}

/** The first label names the categories, and the second the series. @param {Plot} plot @param {number} most */
function inSeries(plot, most) {
  const { result, labels, measure } = plot;
  const names = [...grouped(plot, [labels[1]]).keys()];
  const seriesOf = (/** @type {Row} */ row) => names.indexOf(nameOf(result, row, [labels[1]]));
  const all = [...grouped(plot, [labels[0]])].map(([name, rows]) => ({
    name,
    rows: rows.toSorted((a, b) => seriesOf(a) - seriesOf(b)),
    size: rows.reduce((sum, row) => sum + sizeOf(result, row, measure), 0),
  }));
  const keys = element("ul", "keys", ...names.map((name, at) => element("li", "", element("i", `arm${at}`), name)));
  return { ...largest(plot, all, most), keys, toneOf: (/** @type {Row} */ row) => `arm${seriesOf(row)}` };
}

/** @param {Plot} plot */
export function groupedBars(plot) {
  const { result, labels, measure } = plot;
  const { shown, captions, keys, toneOf } = inSeries(plot, 12);
  const bar = scaleFor(shown.flatMap(({ rows }) => rows.map((row) => sizeOf(result, row, measure))));
  const lines = shown.flatMap(({ name, rows }) =>
    rows.map((row, at) => {
      const made = line(
        at === 0 ? name : "",
        [bar(sizeOf(result, row, measure), toneOf(row), nameOf(result, row, labels))],
        nameOf(result, row, [measure]),
      );
      made.className = at === 0 ? "apart" : "";
      return drilling(plot, made, row);
    }),
  );
  return [keys, ranking(plot, lines), ...captions];
}

/** @param {Plot} plot */
export function stackedBars(plot) {
  const { result, labels, measure } = plot;
  const { shown, captions, keys, toneOf } = inSeries(plot, mostBars);
  const bar = scaleFor(shown.map(({ size }) => size));
  const piece = (/** @type {Row} */ row) =>
    drilling(plot, bar(sizeOf(result, row, measure), toneOf(row), nameOf(result, row, [...labels, measure])), row);
  const lines = shown.map(({ name, rows, size }) => line(name, rows.map(piece), shortText(result, measure, size)));
  return [keys, ranking(plot, lines), ...captions];
}
