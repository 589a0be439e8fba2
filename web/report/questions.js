// The list of questions, and its filters.
import { attemptName, outcomeOf, sideBySide } from "./attempt.js";
import { panel } from "./charts.js";
import { cases, summary } from "./data.js";
import { button, element } from "./elements.js";
import { chooserOf, foldedRow, showInPages, signOf } from "./filtered_list.js";
import { counted, spoken } from "./format.js";

/**
 * @typedef {import("./data.js").Case} Case
 * @typedef {import("./data.js").Attempt} Attempt
 * @typedef {"outcome" | "arm" | "verdict" | "cause" | "split" | "tag" | "role"} Choice
 * @typedef {Record<Choice | "text", string> & {only: {ids: Set<string>, what: string}?}} Filter
 */

/** @type {Filter} */
const noFilter = { text: "", outcome: "", arm: "", verdict: "", cause: "", split: "", tag: "", role: "", only: null };

/** What each filter can be set to, to let an attempt through.
 * @type {Record<Choice, (attempt: Attempt, item: Case) => (string | false)[]>} */
const choicesOf = {
  outcome: (attempt, item) => [
    attempt.passed ? "passed" : "failed",
    attempt.wrong && "wrong answer",
    attempt.critical && "safety-critical",
    item.attempts.some((other) => other.passed !== attempt.passed) && "mixed",
  ],
  arm: (attempt) => [summary.arms[attempt.arm].name],
  verdict: (attempt) => [attempt.verdict],
  cause: (attempt) => attempt.causes,
  split: (_, item) => [item.split],
  tag: (_, item) => item.tags,
  role: (_, item) => [item.role],
};
const choices = /** @type {Choice[]} */ (Object.keys(choicesOf));

/** @param {Case} item @param {Filter} filter */
function passesFilter(item, filter) {
  if (filter.only && !filter.only.ids.has(item.id)) return false;
  const words = filter.text.trim().toLowerCase();
  return item.attempts.some(
    (attempt) =>
      choices.every((choice) => !filter[choice] || choicesOf[choice](attempt, item).includes(filter[choice])) &&
      (!words ||
        [item.id, item.question, attempt.sql, attempt.goldSql].some((text) => text.toLowerCase().includes(words))),
  );
}

/** @param {Case} item */
function questionRow(item) {
  const marks = item.attempts.map((attempt) =>
    signOf(outcomeOf(attempt), `${attemptName(attempt)}: ${spoken(attempt.verdict)}`),
  );
  return foldedRow(item.id, item.question, marks, () => sideBySide(item));
}

/** @param {Choice} choice */
function chooser(choice) {
  const values = cases.flatMap((item) => item.attempts.flatMap((attempt) => choicesOf[choice](attempt, item)));
  return chooserOf(choice, values, {
    isCode: choice === "verdict" || choice === "cause",
    fewest: choice === "arm" ? 2 : 1,
  });
}

export class Questions {
  #filter = { ...noFilter };
  #search = element("input", "");
  #choosers = new Map(choices.map((choice) => [choice, chooser(choice)]));
  #status = element("p", "status");
  #list = element("div", "questions");
  element;

  constructor() {
    Object.assign(this.#search, { type: "search", placeholder: "Search questions and SQL", ariaLabel: "search" });
    this.#search.addEventListener("input", () => this.#apply({ ...this.#filter, text: this.#search.value }));
    for (const [choice, select] of this.#choosers) {
      select.addEventListener("change", () => this.#apply({ ...this.#filter, [choice]: select.value }));
    }
    this.#status.role = "status";
    const order = summary.arms.length > 1 ? ` In order: ${summary.arms.map((arm) => arm.name).join(", ")}.` : "";
    const filters = element("div", "filters", this.#search, ...this.#choosers.values());
    const lead = `✓ passed, ✕ a wrong answer or a leak, – any other failure.${order}`;
    this.element = panel({ title: "Questions", lead }, filters, this.#status, this.#list);
    this.#apply(noFilter);
  }

  /** @param {Partial<Filter>} filter */
  show(filter) {
    this.#apply({ ...noFilter, ...filter });
    this.element.scrollIntoView();
  }

  /** @param {Filter} filter */
  #apply(filter) {
    this.#filter = filter;
    this.#search.value = filter.text;
    for (const [choice, select] of this.#choosers) select.value = filter[choice];
    const kept = cases.filter((item) => passesFilter(item, filter));
    const all = counted(cases.length, "question");
    if (Object.values(filter).some(Boolean)) {
      const clear = button("link", "Show all", () => this.#apply(noFilter));
      this.#status.replaceChildren(`${kept.length} of ${all}${filter.only ? `, ${filter.only.what}` : ""}. `, clear);
    } else {
      this.#status.replaceChildren(all);
    }
    showInPages(this.#list, kept, questionRow);
  }
}
