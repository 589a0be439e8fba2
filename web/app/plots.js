// The charts that have two axes: lines, a scatter plot, histograms and a grid.
import { grouped } from "./bars.js";
import { compare, heading, isNumber, nameOf, shortText, sizeOf, soFar } from "./cells.js";
import { element } from "./elements.js";
import { lineChart } from "./line_chart.js";
import { having } from "./parts.js";

/**
 * @typedef {import("./chart.js").Plot} Plot
 * @typedef {import("./types.js").Cell[]} Row
 * @typedef {import("./line_chart.js").Point} Point
 */

const [mostTicks, mostBins, mostEdges] = [5, 60, 8];

/** The first label is the time, and any second names the series. @param {Plot} plot */
export function lines(plot) {
  const { result, measure, drill } = plot;
  const [time, ...others] = plot.labels.filter((at) => at !== undefined);
  const moment = (/** @type {Row} */ row) => (isNumber(row[time]) ? Number(row[time]) : Date.parse(String(row[time])));
  const rows = result.rows.filter((row) => row[time] !== null && isFinite(moment(row)) && isNumber(row[measure]));
  rows.sort((a, b) => moment(a) - moment(b));
  const names = new Map(rows.map((row) => [moment(row), nameOf(result, row, [time])]));
  const moments = [...names.keys()];
  if (moments.length < 2) return [];
  const series = [...grouped({ ...plot, result: { ...result, rows } }, others)];
  const drawn = series.map(([name, own], index) => ({
    label: name || heading(result, measure),
    tone: `arm${index}`,
    exact: true,
    open: own.at(-1)?.[time] === result.formats[time].unfinished,
    points: own.map((row) => /** @type {Point} */ ([moment(row), sizeOf(result, row, measure)])),
  }));
  const rowAt = (/** @type {object} */ line, /** @type {number} */ index) =>
    series[drawn.findIndex((one) => one === line)][1][index];
  const ticks = Math.min(mostTicks, moments.length);
  const last = names.get(moments[moments.length - 1]) ?? "";
  return [
    ...lineChart(drawn, `Line chart of ${heading(result, measure)}; the table has the figures`, {
      across: Array.from({ length: ticks }, (_, at) => moments[Math.round((at * (moments.length - 1)) / (ticks - 1))]),
      acrossText: (tick) => names.get(tick)?.replace(soFar, "").slice(0, 16) ?? "",
      upText: (tick) => shortText(result, measure, tick),
      fromZero: true,
      pointText: (line, index) => nameOf(result, rowAt(line, index), [time, ...others, measure]),
      onPoint: (line, index) => drill(rowAt(line, index)),
    }),
    ...(last.endsWith(soFar) ? [element("p", "small", `Dashed: ${last.replace(soFar, "")} is not over yet.`)] : []),
  ];
}

/** The chosen figure goes across, and the next one up. @param {Plot} plot @param {number[]} measures */
export function scatter({ result, labels, measure, drill }, measures) {
  const up = measures[(measures.indexOf(measure) + 1) % measures.length];
  const rows = result.rows.filter((row) => isNumber(row[measure]) && isNumber(row[up]));
  if (rows.length === 0) return [];
  const points = rows.map((row) => /** @type {Point} */ ([sizeOf(result, row, measure), sizeOf(result, row, up)]));
  const label = `${heading(result, up)} (up) against ${heading(result, measure)} (across)`;
  return lineChart(
    [{ label, tone: "arm0", exact: true, points }],
    `Scatter plot of ${label}; the table has the figures`,
    {
      onlyPoints: true,
      acrossText: (tick) => shortText(result, measure, tick),
      upText: (tick) => shortText(result, up, tick),
      pointText: (_, index) => nameOf(result, rows[index], [...labels, measure, up]),
      onPoint: (_, index) => drill(rows[index]),
    },
  );
}

/** @param {{edge: string, size: number, text: string, open?: () => void}[]} bins @param {string} caption */
function columnsOf(bins, caption) {
  const tallest = Math.max(...bins.map(({ size }) => size)) || 1;
  const every = Math.ceil(bins.length / mostEdges);
  const columns = bins.map(({ edge, size, text, open }, at) => {
    const bin = element(
      "div",
      "bin",
      size > 0 && bins.length <= 16 && element("span", "value", text),
      at % every === 0 && element("span", "edge", edge),
    );
    bin.style.height = `${(Math.max(size, 0) / tallest) * 100}%`;
    bin.addEventListener("click", () => open?.());
    return having(bin, { title: `From ${edge}: ${text}` });
  });
  return [
    having(element("div", "histogram", ...columns), { role: "img", "aria-label": `Histogram: ${caption}` }),
    element("p", "small", caption),
  ];
}

/** The rows are ranges, by their lower edges. One with no rows is drawn empty. @param {Plot} plot */
export function buckets({ result, labels: [label], measure, drill }) {
  const rows = result.rows.filter((row) => isNumber(row[label])).sort((a, b) => Number(a[label]) - Number(b[label]));
  const edges = rows.map((row) => sizeOf(result, row, label));
  const width = Math.min(...edges.slice(1).map((edge, at) => edge - edges[at]));
  const steps = edges.map((edge) => (edge - edges[0]) / width);
  const isEven =
    steps.every((step) => Math.abs(step - Math.round(step)) < 1e-6) &&
    steps[steps.length - 1] < mostBins &&
    JSON.stringify(result.form).includes('"width"');
  /** @type {Parameters<typeof columnsOf>[0]} */
  const bins = [];
  rows.forEach((row, at) => {
    while (isEven && bins.length < Math.round(steps[at]))
      bins.push({ edge: shortText(result, label, edges[0] + bins.length * width), size: 0, text: "0" });
    const size = sizeOf(result, row, measure);
    bins.push({
      edge: shortText(result, label, edges[at]),
      size,
      text: shortText(result, measure, size),
      open: () => drill(row),
    });
  });
  return columnsOf(bins, `${heading(result, measure)} by ${heading(result, label)}`);
}

/** How many rows have a figure in each of some round ranges, or else the sum of their `weight` column.
 * @param {Plot} plot @param {number} [weight] */
export function histogram({ result, measure }, weight) {
  const rows = result.rows.filter((row) => isNumber(row[measure]));
  const sizes = rows.map((row) => sizeOf(result, row, measure));
  const weights = rows.map((row) => (weight === undefined ? 1 : sizeOf(result, row, weight)));
  const [low, high] = [sizes.reduce((a, b) => Math.min(a, b)), sizes.reduce((a, b) => Math.max(a, b))];
  const rough = (high - low || 1) / 12;
  const power = 10 ** Math.floor(Math.log10(rough));
  const width = ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power;
  const place = (/** @type {number} */ size) => Math.floor(size / width + 1e-9);
  const bins = Array.from({ length: place(high) - place(low) + 1 }, (_, at) => {
    const size = sizes.reduce((sum, one, row) => sum + (place(one) === place(low) + at ? weights[row] : 0), 0);
    const text = weight === undefined ? String(size) : shortText(result, weight, size);
    return { edge: shortText(result, measure, (place(low) + at) * width), size, text };
  });
  const figure = weight === undefined ? "Number of rows" : heading(result, weight);
  return columnsOf(bins, `${figure} by ${heading(result, measure)}`);
}

/** A row for each value of the first label, and a column for each of the second, as cohorts are shown.
 * @param {Plot} plot */
export function grid(plot) {
  const { result, measure, drill } = plot;
  const [down, across] = plot.labels.toSorted(
    (a, b) => Number(result.formats[a].kind === "number") - Number(result.formats[b].kind === "number"),
  );
  const inOrder = (/** @type {number} */ at) =>
    [...grouped(plot, [at])].sort(([, [a]], [, [b]]) => compare(a[at], b[at], result.formats[at]));
  const columns = inOrder(across).map(([name]) => name);
  const greatest = Math.max(...result.rows.map((row) => Math.abs(sizeOf(result, row, measure)))) || 1;
  const cell = (/** @type {Row | undefined} */ row) => {
    if (!row) return element("td", "");
    const made = element("td", "", nameOf(result, row, [measure]));
    const size = sizeOf(result, row, measure);
    made.style.background = `color-mix(in srgb, var(${size < 0 ? "--arm4" : "--arm0"}) ${(Math.abs(size) / greatest) * 45}%, transparent)`;
    made.addEventListener("click", () => drill(row));
    return made;
  };
  const line = (/** @type {[string, Row[]]} */ [name, rows]) =>
    element(
      "tr",
      "",
      element("th", "", name),
      ...columns.map((column) => cell(rows.find((row) => nameOf(result, row, [across]) === column))),
    );
  const head = element("tr", "", ...[heading(result, down), ...columns].map((name) => element("th", "", name)));
  const table = element("table", "grid", element("thead", "", head), element("tbody", "", ...inOrder(down).map(line)));
  const caption = `${heading(result, measure)}, with ${heading(result, across)} across`;
  return [
    having(element("div", "scroll", table), { tabindex: "0", role: "group", "aria-label": caption }),
    element("p", "small", caption),
  ];
}
