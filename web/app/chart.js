// The charts that fit an answer, the best first, with a switch between them and between its figures.
import { bars, groupedBars, mostSeries, stackedBars } from "./bars.js";
import { heading, isTime, nameOf } from "./cells.js";
import { button, element } from "./elements.js";
import { alarm, switches } from "./parts.js";
import { savePicture } from "./picture.js";
import { buckets, grid, histogram, lines, scatter } from "./plots.js";
import { fileName } from "./rows.js";

/**
 * @typedef {import("./types.js").Answer} Answer
 * @typedef {import("./types.js").Cell} Cell
 * @typedef {{result: Answer, labels: number[], measure: number, drill: (row: Cell[]) => void}} Plot
 * @typedef {[string, (plot: Plot) => Node[] | Promise<Node[]>]} Kind
 */

const [mostGridSide, leastForHistogram, leastForScatter] = [40, 20, 5];

/** @param {Answer} result @param {number} column */
const distinct = (result, column) => new Set(result.rows.map((row) => JSON.stringify(row[column]))).size;

/** @param {Answer} result @param {number[]} measures */
function figures(result, measures) {
  const figure = (/** @type {number} */ at) =>
    element("div", "", element("dt", "", heading(result, at)), element("dd", "", nameOf(result, result.rows[0], [at])));
  return element("dl", "figures", ...measures.map(figure));
}

/** @param {Answer} result @param {number[]} labels @param {number[]} measures @returns {Kind[]} */
function kindsFor(result, labels, measures) {
  const { formats, rows, view } = result;
  const isOrdered = (/** @type {number} */ at) => isTime(formats[at]) || formats[at].grain === "hour_of_day";
  const time = labels.find(isOrdered);
  const isKeyed = [1, 2].includes(labels.length);
  const isOnce = new Set(rows.map((row) => JSON.stringify(labels.map((at) => row[at])))).size === rows.length;
  // Of two labels, the series are the one that is no time, or has fewer values.
  const [across, series] = labels.toSorted(
    (a, b) => Number(isOrdered(b)) - Number(isOrdered(a)) || distinct(result, b) - distinct(result, a),
  );
  const isPaired = labels.length === 2 && isOnce;
  const hasFewSeries = labels.length === 1 || (isPaired && distinct(result, series) <= mostSeries);
  const fitsGrid = isPaired && labels.every((at) => distinct(result, at) <= mostGridSide);
  const paired = (/** @type {(plot: Plot) => Node[]} */ draw) => (/** @type {Plot} */ plot) =>
    draw({ ...plot, labels: [across, series] });
  const mayStack = view.adds_up && rows.every((row) => measures.every((at) => !(Number(row[at]) < 0)));
  const wantsGrid = fitsGrid && (view.shape === "cohorts" || !hasFewSeries);
  const mayBin = view.shape !== "buckets" && time === undefined && rows.length >= leastForHistogram;
  const isByAmount = labels.length === 1 && view.adds_up && view.shape === "amounts";
  /** @type {[boolean, ...Kind][]} */
  const all = [
    [view.shape === "buckets" && labels.length === 1, "Histogram", buckets],
    [mayBin && isByAmount, "Histogram", (plot) => histogram({ ...plot, measure: labels[0] }, plot.measure)],
    [wantsGrid, "Grid", grid],
    [time !== undefined && isKeyed && isOnce && hasFewSeries && distinct(result, time) >= 3, "Lines", paired(lines)],
    [isPaired && hasFewSeries, "Grouped", paired(groupedBars)],
    [isPaired && hasFewSeries && mayStack, "Stacked", paired(stackedBars)],
    [fitsGrid && !wantsGrid, "Grid", grid],
    [isKeyed && !(isPaired && hasFewSeries), "Bars", bars],
    [measures.length >= 2 && rows.length >= leastForScatter, "Scatter", (plot) => scatter(plot, measures)],
    [mayBin && !isByAmount, "Histogram", (plot) => histogram(plot)],
  ];
  return all.filter(([fits]) => fits).map(([, name, draw]) => [name, draw]);
}

/** The rows that came are only the first, so the database is asked for the largest.
 * @param {import("./rows.js").Source} source @returns {Kind} */
const largestOf = (source) => [
  "Bars",
  async (plot) =>
    bars({
      ...plot,
      result: { ...plot.result, rows: (await source("query", { column: plot.measure, descending: true })).rows },
    }),
];

/** @param {Answer} result @param {import("./rows.js").Source?} source @param {((row: Cell[]) => void)?} drill
 * @returns {HTMLElement?} */
export function chartView(result, source, drill) {
  const { formats, rows } = result;
  const columns = formats.map((_, at) => at);
  const varies = (/** @type {number} */ at) => distinct(result, at) > 1;
  const measures = columns.filter((at) => formats[at].is_measure && formats[at].kind === "number");
  if (measures.length === 0) return null;
  if (rows.length === 1) return measures.length === formats.length ? figures(result, measures) : null;

  // Amounts in different units share no axis.
  const plotted = measures.filter((at) => !varies(formats[at].unit_column ?? -1));
  const labels = columns.filter((at) => !formats[at].is_measure && varies(at));
  const fitting = plotted.length > 0 ? kindsFor(result, labels, plotted) : [];
  const kinds = !result.truncated
    ? fitting
    : source && plotted.length > 0 && [1, 2].includes(labels.length)
      ? [largestOf(source)]
      : [];
  if (kinds.length === 0) return null;

  const drawing = element("div", "drawing");
  let [kind, measure, drawn] = [0, 0, 0];
  async function draw() {
    const mine = ++drawn;
    const plot = { result, labels, measure: plotted[measure], drill: drill ?? (() => {}) };
    const making = kinds[kind][1](plot);
    const made = making instanceof Promise ? await making.catch((error) => [alarm(error)]) : making;
    if (mine === drawn) drawing.replaceChildren(...made);
  }
  draw();
  const names = plotted.map((at) => heading(result, at));
  const save = () => savePicture(drawing, [result.view.title, ...result.notes], `${fileName(result)}.png`);
  return element(
    "figure",
    "chart",
    names.length > 1 && switches(names, (index) => ((measure = index), draw()), true),
    drawing,
    element(
      "div",
      "row",
      kinds.length > 1 &&
        switches(
          kinds.map(([name]) => name),
          (index) => ((kind = index), draw()),
          true,
        ),
      button("quiet", "Download image", save),
    ),
  );
}
