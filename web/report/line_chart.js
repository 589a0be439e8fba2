// A chart of figures by step. The lines stretch with the page, and the labels stay the page's own size.
import { element, shape } from "./elements.js";
import { amount } from "./format.js";

/**
 * @typedef {[number, number]} Point
 * @typedef {{label: string, tone: string, points: Point[], exact?: boolean, open?: boolean}} Line An exact one is
 *   never smoothed. The last point of an open one is not final.
 * @typedef {object} Axes
 * @property {number[]} [across] the ticks, from the first point to the last
 * @property {(tick: number) => string} [acrossText]
 * @property {(tick: number) => string} [upText]
 * @property {boolean} [fromZero]
 * @property {boolean} [onlyPoints]
 * @property {(line: Line, index: number) => void} [onPoint] when one is clicked
 * @property {(line: Line, index: number) => string} [pointText] shown under the pointer
 */

const smoothedFrom = 40;

/** Round numbers that span the values. @param {number[]} values @param {number} leastStep */
function ticksFor(values, leastStep) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const rough = (high - low > Math.abs(high) * 1e-9 ? high - low : Math.abs(high) || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(leastStep, ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(Math.ceil(high / step) - first, 1) + 1 }, (_, index) => (first + index) * step);
}

/** Each point as the mean of the tenth of the run around it. @param {Point[]} points @returns {Point[]} */
function smoothed(points) {
  const reach = Math.round(points.length / 20);
  const sums = [0];
  for (const [, value] of points) sums.push(sums[sums.length - 1] + value);
  return points.map(([step], index) => {
    const [from, to] = [Math.max(index - reach, 0), Math.min(index + reach + 1, points.length)];
    return [step, (sums[to] - sums[from]) / (to - from)];
  });
}

/** @param {Line} line */
export const isSmoothed = (line) => !line.exact && line.points.length >= smoothedFrom;

/** @param {Line[]} lines @param {string} title @param {Axes} axes */
export function lineChart(lines, title, axes = {}) {
  const all = lines.flatMap((line) => line.points);
  const [steps, values] = [0, 1].map((axis) => all.map((point) => point[axis]));
  const across = axes.across ?? ticksFor(steps, axes.onlyPoints ? 0 : 1);
  const up = ticksFor(axes.fromZero ? [0, ...values] : values, 0);
  const share = (/** @type {number[]} */ ticks, /** @type {number} */ value) =>
    ((value - ticks[0]) / (ticks[ticks.length - 1] - ticks[0])) * 100;
  const x = (/** @type {number} */ step) => share(across, step);
  const y = (/** @type {number} */ value) => 100 - share(up, value);
  const path = (/** @type {string} */ kind, /** @type {Point[]} */ points) =>
    shape("polyline", { class: kind, points: points.map(([step, value]) => `${x(step)},${y(value)}`).join(" ") });
  const drawn = (axes.onlyPoints ? [] : lines).flatMap((line) =>
    isSmoothed(line)
      ? [path(`${line.tone} raw`, line.points), path(line.tone, smoothed(line.points))]
      : line.open
        ? [path(line.tone, line.points.slice(0, -1)), path(`${line.tone} open`, line.points.slice(-2))]
        : [path(line.tone, line.points)],
  );
  const dots = lines.flatMap((line) =>
    (isSmoothed(line) ? [] : line.points).map(([step, value], index) => {
      const kind = line.open && index === line.points.length - 1 ? `${line.tone} open` : line.tone;
      const dot = shape(
        "circle",
        {
          class: kind,
          cx: `${x(step)}%`,
          cy: `${y(value)}%`,
          r: line.points.length > 60 && !axes.onlyPoints ? 1.5 : 3,
        },
        shape("title", {}, new Text(axes.pointText?.(line, index) ?? amount(value))),
      );
      dot.addEventListener("click", () => axes.onPoint?.(line, index));
      return dot;
    }),
  );
  const label = (/** @type {Record<string, string | number>} */ place, /** @type {string} */ text) =>
    shape("text", place, new Text(text));
  const drawing = shape(
    "svg",
    { role: "img", "aria-label": title },
    ...up.map((tick) => shape("line", { class: "rule", x2: "100%", y1: `${y(tick)}%`, y2: `${y(tick)}%` })),
    ...up.map((tick) => label({ class: "up", x: -8, y: `${y(tick)}%`, dy: 4 }, (axes.upText ?? amount)(tick))),
    ...across.map((tick) => label({ x: `${x(tick)}%`, y: "100%", dy: 18 }, (axes.acrossText ?? amount)(tick))),
    shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, ...drawn),
    ...dots,
  );
  const keys = lines.map((line) => element("li", "", element("i", line.tone), line.label));
  return [element("div", "lines", drawing), element("ul", "keys", ...keys)];
}
