// The chart that fits an answer: figures for one row, lines over time, bars across names, or none.
import { amountText, cellText, heading, isNumber, scaled, unitOf } from "./cells.js";
import { element } from "./elements.js";
import { lineChart } from "./line_chart.js";
import { having, switches } from "./parts.js";

/**
 * @typedef {import("./types.js").Cell} Cell
 * @typedef {import("./types.js").Rows} Rows
 */

const [mostBars, mostLines, mostTicks] = [20, 6, 5];

/** @param {Rows} result @param {Cell[]} row @param {number[]} columns */
const nameOf = (result, row, columns) => columns.map((at) => cellText(row, at, result.formats[at])).join(" · ");

/** @param {Rows} result @param {number[]} measures */
function figures(result, measures) {
  const figure = (/** @type {number} */ at) =>
    element("div", "", element("dt", "", heading(result, at)), element("dd", "", nameOf(result, result.rows[0], [at])));
  return element("dl", "figures", ...measures.map(figure));
}

/** @param {Rows} result @param {number[]} labels @param {number} measure */
function bars(result, labels, measure) {
  const rows = result.rows.slice(0, mostBars);
  const values = rows.map((row) => (isNumber(row[measure]) ? Number(row[measure]) : 0));
  const low = Math.min(0, ...values);
  const span = Math.max(0, ...values) - low || 1;
  const cells = rows.flatMap((row, index) => {
    const bar = element("span", values[index] < 0 ? "arm4" : "arm0");
    bar.style.marginLeft = `${((Math.min(values[index], 0) - low) / span) * 100}%`;
    bar.style.width = `${(Math.abs(values[index]) / span) * 100}%`;
    const [name, value] = [labels, [measure]].map((columns) => nameOf(result, row, columns));
    return [
      having(element("span", "name", name), { title: name }),
      element("span", "track", bar),
      element("span", "value", value),
    ];
  });
  const title = `Bar chart of ${heading(result, measure)}; the table has the figures`;
  const chart = having(element("div", "ranking", ...cells), { role: "img", "aria-label": title });
  return rows.length < result.rows.length ? [chart, element("p", "small", `The first ${mostBars} rows.`)] : [chart];
}

/** Null where the rows are no set of series: too few times, too many names, or a time that comes twice.
 * @param {Rows} result @param {number} time @param {number[]} others @param {number} measure */
function lines(result, time, others, measure) {
  const format = result.formats[measure];
  const moment = (/** @type {Cell[]} */ row) =>
    isNumber(row[time]) ? Number(row[time]) : Date.parse(String(row[time]));
  const rows = result.rows.filter((row) => row[time] !== null && isFinite(moment(row)) && isNumber(row[measure]));
  rows.sort((a, b) => moment(a) - moment(b));
  /** @type {Map<string, Cell[][]>} */
  const series = new Map();
  for (const row of rows) {
    const name = nameOf(result, row, others) || heading(result, measure);
    series.set(name, [...(series.get(name) ?? []), row]);
    if (series.size > mostLines) return null;
  }
  const names = new Map(rows.map((row) => [moment(row), nameOf(result, row, [time]).slice(0, 16)]));
  const moments = [...names.keys()];
  if (moments.length < 3 || [...series.values()].some((own) => new Set(own.map(moment)).size < own.length)) return null;

  const ticks = Math.min(mostTicks, moments.length);
  const drawn = [...series].map(([label, own], index) => ({
    label,
    tone: `arm${index}`,
    exact: true,
    points: own.map((row) => /** @type {[number, number]} */ ([moment(row), Number(scaled(row[measure], format))])),
  }));
  return lineChart(drawn, `Line chart of ${heading(result, measure)}; the table has the figures`, {
    across: Array.from({ length: ticks }, (_, at) => moments[Math.round((at * (moments.length - 1)) / (ticks - 1))]),
    acrossText: (tick) => names.get(tick) ?? "",
    upText: (tick) =>
      amountText(tick, format, format.format === "money" ? unitOf(format, rows[0]) : "", {
        notation: "compact",
        maximumSignificantDigits: 3,
      }),
    fromZero: true,
    pointText: ({ label }, index) => nameOf(result, series.get(label)?.[index] ?? [], [time, ...others, measure]),
  });
}

/** @param {Rows} result @returns {HTMLElement?} */
export function chartView(result) {
  const { formats, rows } = result;
  const columns = formats.map((_, at) => at);
  const varies = (/** @type {number} */ at) => new Set(rows.map((row) => JSON.stringify(row[at]))).size > 1;
  const measures = columns.filter((at) => formats[at].is_measure && formats[at].kind === "number");
  if (measures.length === 0) return null;
  if (rows.length === 1) return measures.length === formats.length ? figures(result, measures) : null;

  // Amounts in different units share no axis, and a row of many labels is a record, not a point.
  const plotted = measures.filter((at) => !varies(formats[at].unit_column ?? -1));
  const labels = columns.filter((at) => !formats[at].is_measure && varies(at));
  if (plotted.length === 0 || labels.length === 0 || labels.length > 2) return null;
  const time = labels.find(
    (at) => ["date", "timestamp"].includes(formats[at].kind) || formats[at].grain === "hour_of_day",
  );
  const others = labels.filter((at) => at !== time);

  const drawing = element("div", "");
  const draw = (/** @type {number} */ index) =>
    drawing.replaceChildren(
      ...((time !== undefined && lines(result, time, others, plotted[index])) || bars(result, labels, plotted[index])),
    );
  draw(0);
  const names = plotted.map((at) => heading(result, at));
  return element("figure", "chart", names.length > 1 && switches(names, draw, true), drawing);
}
