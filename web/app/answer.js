// One answer: its sentence, how it was read, its warnings, its chart and rows, or the ways to go on.
import { chartView } from "./chart.js";
import { drillView, partsView } from "./editing.js";
import { button, element } from "./elements.js";
import { spoken } from "./format.js";
import { badge, having } from "./parts.js";
import { rowsView, sourceOf } from "./rows.js";
import { workingsView } from "./workings.js";

/**
 * @typedef {import("./types.js").Answer} Answer
 * @typedef {import("./types.js").Visit} Visit
 * @typedef {object} Ways to go on from an answer
 * @property {(question: string) => void} reply
 * @property {(words: string, form: string) => void} drill
 * @property {(body: object) => void} change it, in its place
 */

/** @type {Record<string, [string, string]>} */
const standings = {
  clarify: ["arm0", "A question back"],
  failed: ["wrong", "Failed"],
  access_denied: ["other", "Not yours to see"],
  approval_required: ["other", "Needs approval"],
  no_data: ["other", "No data"],
  write_request: ["other", "Martlet only reads"],
  refused: ["other", "Cannot be answered"],
};

/** @param {import("./types.js").Finding} finding */
const warning = ({ code, message, suggestions }) =>
  element(
    "p",
    "finding",
    element("b", "", `This may be wrong (${spoken(code)}): `),
    message,
    suggestions.length > 0 && ` Perhaps: ${suggestions.join(", ")}.`,
  );

/** @param {string[]} texts @param {(text: string) => void} choose */
export const choices = (texts, choose) =>
  element("div", "row", ...texts.map((text) => button("choice", text, () => choose(text))));

/** @param {{outcome: string, reason: string?, engine: string, message?: string}} answer */
function opening({ outcome, reason, engine, message }) {
  const standing = standings[reason ?? ""] ?? standings[outcome];
  const byModel = engine === "auto" ? "Checked by a model" : engine !== "rules" && "Written by a model";
  return [
    standing ? badge(...standing) : byModel && badge("arm1", byModel),
    having(element("p", "sentence", message ?? ""), { tabindex: "-1" }),
  ];
}

/** @param {{outcome: string, options?: string[]}} answer @param {(question: string) => void} reply */
const options = ({ outcome, options = [] }, reply) =>
  options.length > 0 ? [outcome === "refused" && element("p", "small", "You could ask:"), choices(options, reply)] : [];

/** @param {Answer} answer */
const cautions = (answer) => [
  ...answer.notes.map((note) => element("p", "note", note)),
  ...answer.findings.map(warning),
];

/** @param {Visit} visit @param {Answer} answer @param {((row: import("./types.js").Cell[]) => void)?} drill */
function figuresOf({ api }, answer, drill) {
  if (answer.rows.length === 0) return [];
  answer.formats.forEach((format, at) => (format.unfinished = answer.view.unfinished[at]));
  const source = sourceOf(api, answer);
  return [chartView(answer, source, drill), rowsView(answer, source, drill)];
}

/** @param {Visit} visit @param {Answer} answer @param {Ways} ways @param {HTMLElement} actions */
export function answerView(visit, answer, ways, actions) {
  const drilling =
    answer.view.can_drill && !answer.approval && answer.rows.length > 0 ? drillView(visit, answer, ways.drill) : null;
  const [chart, rows] = figuresOf(visit, answer, drilling?.open ?? null);
  const isAnswered = answer.outcome === "answered";
  const reading = answer.view.reading.join("; ");
  return element(
    "div",
    drilling ? "answer drills" : "answer",
    ...opening(answer),
    ...cautions(answer),
    answer.view.parts.length > 0 && partsView(visit, answer, ways.change),
    isAnswered && reading !== "" && element("p", "reading", `Read as: ${reading}.`),
    chart ?? null,
    rows ?? null,
    drilling?.place ?? null,
    ...options(answer, ways.reply),
    actions,
    workingsView(answer),
  );
}

/** For a board. @param {Visit} visit @param {Answer} answer */
export function briefView(visit, answer) {
  const [chart, rows] = figuresOf(visit, answer, null);
  return element("div", "answer", ...opening(answer), ...cautions(answer), chart ?? rows ?? null);
}

/** A turn that had no rows, as it was. @param {import("./types.js").Turn} kept @param {(question: string) => void} reply */
export const keptView = (kept, reply) => element("div", "answer", ...opening(kept), ...options(kept, reply));
