// One answer: its sentence, its warnings, its chart and rows, or the ways to go on.
import { chartView } from "./chart.js";
import { button, element } from "./elements.js";
import { spoken } from "./format.js";
import { badge, having } from "./parts.js";
import { rowsView } from "./rows.js";
import { workingsView } from "./workings.js";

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

const waiting = "This reads guarded data, so a person must approve it first.";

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

/** @param {import("./types.js").Answer} answer @param {(reply: string) => void} reply
 * @param {import("./elements.js").Child} approval */
export function answerView(answer, reply, approval) {
  const standing = standings[answer.reason ?? ""] ?? standings[answer.outcome];
  const chart = answer.rows.length > 0 ? chartView(answer) : null;
  return element(
    "div",
    "answer",
    standing ? badge(...standing) : answer.engine !== "rules" && badge("arm1", "Written by a model, and checked"),
    having(element("p", "sentence", approval ? waiting : answer.message), { tabindex: "-1" }),
    ...answer.notes.map((note) => element("p", "note", note)),
    ...answer.findings.map(warning),
    chart,
    ...(answer.rows.length > 0 ? rowsView(answer, answer.question) : []),
    answer.options.length > 0 && answer.outcome === "refused" && element("p", "small", "You could ask:"),
    answer.options.length > 0 && choices(answer.options, reply),
    approval,
    workingsView(answer),
  );
}
