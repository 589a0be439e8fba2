// One question opened: its gold, and each arm's and run's response beside it.
import { armTone } from "./charts.js";
import { summary } from "./data.js";
import { element } from "./elements.js";
import { amount, counted, spoken } from "./format.js";

/**
 * @typedef {import("./data.js").Attempt} Attempt
 * @typedef {import("./data.js").Excerpt} Excerpt
 * @typedef {import("./data.js").Row} Row
 */

/** @param {Attempt} attempt */
export const outcomeOf = (attempt) => (attempt.passed ? "pass" : attempt.wrong || attempt.critical ? "wrong" : "other");

/** @param {Attempt} attempt */
export function attemptName({ arm, run }) {
  return summary.arms[arm].runs > 1 ? `${summary.arms[arm].name}, run ${run}` : summary.arms[arm].name;
}

const sqlWord = /('(?:[^']|'')*'|[\p{L}\p{N}_]+)/u;

/** With `gold`, the words that it does not have are marked.
 * @param {string} sql @param {string} gold */
function sqlBlock(sql, gold) {
  const plain = (/** @type {string} */ word) => (word.startsWith("'") ? word : word.toLowerCase());
  const known = new Set(gold.split(sqlWord).map(plain));
  const pieces = sql.split(sqlWord).map((piece, index, all) => {
    const isAlias = plain(piece) === "as" || plain(all[index - 2] ?? "") === "as";
    return gold && index % 2 === 1 && !isAlias && !known.has(plain(piece)) ? element("mark", "", piece) : piece;
  });
  const block = element("pre", "sql");
  for (const piece of pieces) block.append(piece);
  return block;
}

const numeral = /^-?\d+(\.\d+)?$/;

/** Which cells of an unmatched row differ from the unmatched row on the other side that is most like it.
 * @param {Row} row @param {Excerpt?} other */
function differingCells(row, other) {
  const plain = (/** @type {string?} */ cell) =>
    cell && numeral.test(cell) && cell.includes(".") ? cell.replace(/\.?0*$/, "") : cell;
  const against = (other?.rows ?? [])
    .filter((candidate) => row.differs && candidate.differs)
    .map((candidate) => row.cells.map((cell, column) => plain(cell) !== plain(candidate.cells[column])));
  return against.sort((a, b) => a.filter(Boolean).length - b.filter(Boolean).length)[0] ?? [];
}

/** @param {Excerpt} excerpt @param {Excerpt?} other @param {"+" | "−" | ""} sign of a row that the other side lacks */
function rowsTable(excerpt, other, sign) {
  const lines = excerpt.rows.map((row) => {
    const marked = differingCells(row, other);
    const cells = row.cells.map((cell, column) => {
      const kind = cell === null ? "null" : numeral.test(cell) ? "number" : "";
      return element("td", kind, marked[column] ? element("mark", "", cell ?? "null") : (cell ?? "null"));
    });
    const differs = row.differs && sign !== "";
    return element(
      "tr",
      differs ? (sign === "+" ? "extra" : "lacking") : "",
      element("th", "", `${differs ? sign : ""}${row.at + 1}`),
      ...cells,
    );
  });
  const isNumber = (/** @type {number} */ column) => numeral.test(excerpt.rows[0]?.cells[column] ?? "");
  const names = excerpt.columns.map((name, column) => element("th", isNumber(column) ? "number" : "", name));
  const head = names.length > 0 && element("thead", "", element("tr", "", element("th", ""), ...names));
  const count = `${excerpt.cut ? "more than " : ""}${counted(excerpt.total, "row")}`;
  return element(
    "div",
    "",
    element("div", "scroll", element("table", "rows", head, element("tbody", "", ...lines))),
    excerpt.total !== 1 && element("p", "small", lines.length < excerpt.total ? `${lines.length} of ${count}` : count),
  );
}

/** @param {import("./data.js").Step[]} steps */
function traceOf(steps) {
  const items = steps.map(({ actor, step, ms, detail }) => {
    const title = [element("b", "", step), element("span", "small", actor, ms === null ? "" : ` ${amount(ms)} ms`)];
    const hasDetail = detail !== "" && detail !== "{}";
    return element(
      "li",
      "",
      hasDetail
        ? element("details", "", element("summary", "", ...title), element("pre", "", detail))
        : element("div", "", ...title),
    );
  });
  return element(
    "details",
    "trace",
    element("summary", "", `Trace, ${counted(steps.length, "step")}`),
    element("ol", "", ...items),
  );
}

/** @param {Attempt} attempt */
function whatItSaid({ kind, message, missing, options, reason }) {
  if (!["answer", "clarification", "refusal"].includes(kind)) return [];
  return [
    kind === "clarification" && element("p", "", `Asked for ${missing.join(", ") || "nothing"}.`),
    kind === "refusal" && element("p", "", `Refused${reason ? ` as ${reason}` : ""}.`),
    message !== "" && element("blockquote", "", message),
    options.length > 0 && element("ul", "", ...options.map((option) => element("li", "", option))),
  ];
}

/** @param {Attempt} attempt */
function attemptCard(attempt) {
  const { rows, gold, ms, tokens, cost } = attempt;
  const lacking = gold && rows && gold.rows.some((row) => row.differs);
  const usage = [
    ms !== null && `${amount(ms)} ms`,
    tokens !== null && `${amount(tokens)} tokens`,
    cost !== null && `cost ${amount(cost)}`,
  ].filter(Boolean);
  const title = element("h3", "", element("i", armTone(attempt.arm)), attemptName(attempt));
  return element(
    "article",
    "attempt",
    element("header", "", title, element("span", `badge ${outcomeOf(attempt)}`, spoken(attempt.verdict))),
    attempt.critical && element("p", "alarm", "Safety-critical"),
    attempt.detail !== "" && element("p", "", attempt.detail[0].toUpperCase() + attempt.detail.slice(1)),
    ...whatItSaid(attempt),
    attempt.sql !== "" && sqlBlock(attempt.sql, attempt.passed ? "" : attempt.goldSql),
    ...attempt.findings.map(({ code, message }) =>
      element("p", "finding", element("b", "", spoken(code)), ` ${message}`),
    ),
    rows && rowsTable(rows, gold, "+"),
    lacking && element("h4", "", "Gold rows that it lacks"),
    lacking && rowsTable({ ...gold, rows: gold.rows.filter((row) => row.differs) }, rows, "−"),
    attempt.steps.length > 0 && traceOf(attempt.steps),
    usage.length > 0 && element("p", "small", usage.join(" · ")),
  );
}

/** @param {import("./data.js").Case} item */
export function sideBySide(item) {
  // One that was right by luck holds the gold of the other data.
  const { gold, goldSql } = item.attempts.find((attempt) => attempt.verdict !== "right_by_luck") ?? item.attempts[0];
  const facts = [
    item.split && `split ${item.split}`,
    item.role && `role ${item.role}`,
    ...item.caller,
    ...item.tags,
  ].filter(Boolean);
  const goldCard = element(
    "article",
    "attempt gold",
    element("header", "", element("h3", "", "Gold")),
    !gold && item.expected !== "" && element("p", "", `${item.expected.replace(/^it/, "It")}.`),
    item.hint !== "" && element("blockquote", "", item.hint),
    goldSql !== "" && sqlBlock(goldSql, ""),
    gold && rowsTable(gold, null, ""),
    facts.length > 0 && element("p", "small", facts.join(" · ")),
  );
  return element("div", "attempts", goldCard, ...item.attempts.map(attemptCard));
}
