// The list of questions, and its filters.
import { attemptName, outcomeOf, sideBySide } from "./attempt.js";
import { panel } from "./charts.js";
import { cases, summary } from "./data.js";
import { button, element } from "./elements.js";
import { counted, spoken } from "./format.js";

/**
 * @typedef {import("./data.js").Case} Case
 * @typedef {import("./data.js").Attempt} Attempt
 * @typedef {"outcome" | "arm" | "verdict" | "cause" | "split" | "tag" | "role"} Choice
 * @typedef {Record<Choice | "text", string> & {only: {ids: Set<string>, what: string}?}} Filter
 */

const pageSize = 100;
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

const signs = { pass: "✓", wrong: "✕", other: "–" };

/** Its body is made when it is first opened, as a suite may have thousands. @param {Case} item */
function questionRow(item) {
  const marks = item.attempts.map((attempt) => {
    const mark = element("span", `sign ${outcomeOf(attempt)}`, signs[outcomeOf(attempt)]);
    mark.title = `${attemptName(attempt)}: ${spoken(attempt.verdict)}`;
    mark.role = "img";
    mark.ariaLabel = mark.title;
    return mark;
  });
  const line = element(
    "summary",
    "",
    element("code", "", item.id),
    element("span", "asked", item.question),
    element("span", "signs", ...marks),
  );
  const row = element("details", "question", line);
  row.addEventListener("toggle", () => row.append(sideBySide(item)), { once: true });
  return row;
}

/** @param {Choice} choice */
function chooser(choice) {
  const values = new Set(cases.flatMap((item) => item.attempts.flatMap((attempt) => choicesOf[choice](attempt, item))));
  const names = [...values].flatMap((value) => value || []).sort();
  const isCode = choice === "verdict" || choice === "cause";
  const select = element(
    "select",
    "",
    new Option(`Any ${choice}`, ""),
    ...names.map((name) => new Option(isCode ? spoken(name) : name, name)),
  );
  select.ariaLabel = choice;
  select.hidden = names.length < (choice === "arm" ? 2 : 1);
  return select;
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
    this.#list.replaceChildren();
    this.#addPage(kept);
  }

  /** @param {Case[]} rest */
  #addPage(rest) {
    this.#list.append(...rest.slice(0, pageSize).map(questionRow));
    if (rest.length <= pageSize) return;
    const more = button("quiet more", `Show more (${rest.length - pageSize} left)`, () => {
      more.remove();
      this.#addPage(rest.slice(pageSize));
    });
    this.#list.append(more);
  }
}
