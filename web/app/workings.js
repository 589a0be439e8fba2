// What stands behind an answer, each part a click away.
import { element, table } from "./elements.js";
import { amount, counted, spoken } from "./format.js";
import { badge, code, folded, switches } from "./parts.js";

/**
 * @typedef {import("./types.js").Answer} Answer
 * @typedef {import("./elements.js").Child} Child
 */

/** @param {Child[]} items */
const list = (items) => element("ul", "", ...items.map((item) => element("li", "", item)));

/** @param {{name: string, passed: boolean, detail: string}[]} checks */
const checklist = (checks) =>
  table(
    "words",
    ["Check", "Result", "Detail"],
    checks.map(({ name, passed, detail }) => [
      spoken(name),
      passed ? badge("pass", "passed") : badge("wrong", "failed"),
      detail,
    ]),
  );

/** @param {import("./types.js").Citation} citation */
const quoted = ({ id, document, heading, text }) =>
  element(
    "div",
    "",
    element("h3", "", `${document}: ${heading} `, element("code", "small", id)),
    element("blockquote", "", text),
  );

/** @param {import("./types.js").Step} step */
function traced({ actor, step, ms, detail }) {
  const line = element(
    "span",
    "",
    element("b", "", spoken(step)),
    element("span", "small", `${actor} · ${amount(ms)} ms`),
  );
  return element("li", "", Object.keys(detail).length > 0 ? folded(line, code(JSON.stringify(detail, null, 2))) : line);
}

/** @param {import("./types.js").Cost} cost */
function costText({ requests, tokens, usd, usd_without_cache, model_ms, total_ms }) {
  return [
    `${counted(requests, "request")} to the model`,
    tokens ? `${tokens.input} tokens in (${tokens.cached} cached), ${tokens.output} out` : "tokens unknown",
    usd === null ? "price unknown" : `$${amount(usd)} ($${amount(usd_without_cache)} without the cache)`,
    `${amount(model_ms)} of ${amount(total_ms)} ms in the model`,
  ].join(" · ");
}

/** @param {Answer} answer */
export function workingsView({ reading, sql, citations, trace, cost }) {
  const verdict = sql ? trace.findLast(({ step }) => step === "guard")?.detail : undefined;
  const steps = () => element("ol", "trace", ...trace.map(traced));
  const asRun = () => [element("p", "small", "As it ran, kept to what you may see:"), code(verdict?.sql)];
  /** @type {[string, unknown, () => Node[]][]} */
  const all = [
    ["How it was read", reading.length, () => [list(reading)]],
    ["SQL", sql, () => [code(sql ?? ""), ...(verdict?.sql ? asRun() : [])]],
    ["Checks", verdict?.checks?.length, () => [checklist(verdict?.checks)]],
    [`Sources (${citations.length})`, citations.length, () => citations.map(quoted)],
    ["Steps", trace.length, () => [steps(), ...(cost ? [element("p", "small", costText(cost))] : [])]],
  ];
  const parts = all.filter(([, present]) => present);
  const open = element("div", "opened");
  const show = (/** @type {number} */ index) => {
    open.replaceChildren(...(parts[index]?.[2]() ?? []));
    open.scrollIntoView({ block: "nearest" });
  };
  return element(
    "footer",
    "workings",
    switches(
      parts.map(([label]) => label),
      show,
      false,
    ),
    open,
  );
}
