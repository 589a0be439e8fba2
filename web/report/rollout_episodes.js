// The list of tasks, and each episode step by step.
import { panel } from "./charts.js";
import { button, element } from "./elements.js";
import { chooserOf, foldedRow, showInPages, signOf } from "./filtered_list.js";
import { amount, counted, spoken } from "./format.js";
import { episodes, methodNumber, texts } from "./rollout_data.js";
import { toneOf } from "./rollout_figures.js";

/**
 * @typedef {import("./rollout_data.js").Episode} Episode
 * @typedef {import("./rollout_data.js").Step} Step
 */

const misleads = /^(wrong_answer|right_by_luck|answered_instead)/;
const mostSigns = 30;
/** @param {Episode} episode */
const outcomeOf = (episode) => (episode.passed ? "pass" : misleads.test(episode.verdict) ? "wrong" : "other");
/** @param {Episode} episode */
const verdictOf = (episode) => episode.verdict || (episode.passed ? "correct" : "failed");

/** Time, tokens and cost, as far as they are known. @param {Step[]} steps */
function usageOf(steps) {
  const part = (/** @type {"ms" | "modelMs" | "input" | "output" | "usd"} */ key, /** @type {string} */ form) => {
    const known = steps.flatMap((step) => step[key] ?? []);
    return known.length > 0 && form.replace("#", () => amount(known.reduce((a, b) => a + b)));
  };
  const parts = [
    part("ms", "# ms"),
    part("modelMs", "model # ms"),
    part("input", "# tokens in"),
    part("output", "# out"),
    part("usd", "$#"),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Step} step */
function stepItem(step) {
  const block = (/** @type {string} */ kind, /** @type {number} */ text) =>
    texts[text] !== "" && element("pre", kind, texts[text]);
  return element(
    "li",
    step.invalid ? "invalid" : "",
    element(
      "p",
      "",
      element("b", "", step.tool || "no call"),
      step.invalid && element("span", "badge other", "invalid"),
      element("span", "small", usageOf([step])),
    ),
    texts[step.text] !== "" && element("blockquote", "", texts[step.text]),
    block("given", step.given),
    block("seen", step.observation),
  );
}

/** @param {Episode} episode */
function receiptOf(episode) {
  const entries = texts[episode.receipt].split("\n").map((line) => line.split("\t"));
  const pairs = entries.map(([name, value]) =>
    element("div", "", element("dt", "", spoken(name)), element("dd", "", value ?? "")),
  );
  return element("dl", "receipt", ...pairs);
}

/** @param {Episode} episode */
function episodeParts(episode) {
  return [
    element("span", `badge ${outcomeOf(episode)}`, spoken(verdictOf(episode))),
    texts[episode.prompt] !== "" &&
      element("details", "trace", element("summary", "", "Prompt"), element("pre", "", texts[episode.prompt])),
    element("ol", "steps", ...episode.steps.map(stepItem)),
    texts[episode.error] !== "" && element("p", "alarm", texts[episode.error]),
    element("h4", "", "Receipt"),
    receiptOf(episode),
    element("p", "small total", usageOf(episode.steps)),
  ];
}

/** One method's episodes of a task, of which it shows one at a time. @param {Episode[]} own */
function methodColumn(own) {
  const body = element("div", "episode");
  const show = (/** @type {number} */ shown) => {
    body.replaceChildren(...episodeParts(own[shown]).flatMap((part) => part || []));
    seeds.forEach((seed, index) => (seed.ariaPressed = String(index === shown)));
  };
  const seeds = own.map((episode, index) => button("quiet", `seed ${episode.seed}`, () => show(index)));
  show(0);
  const title = element("h3", "", element("i", toneOf(own[0].method)), own[0].method);
  return element("article", "attempt", element("header", "", title, element("span", "seeds", ...seeds)), body);
}

/** @param {Episode[]} all @param {"task" | "method"} key */
function groupedBy(all, key) {
  /** @type {Map<string, Episode[]>} */
  const groups = new Map();
  for (const episode of all) {
    if (!groups.has(episode[key])) groups.set(episode[key], []);
    groups.get(episode[key])?.push(episode);
  }
  return [...groups.values()];
}

/** @param {Episode[]} played */
function taskRow(played) {
  const ordered = played.toSorted((a, b) => methodNumber(a.method) - methodNumber(b.method));
  const marks = ordered
    .slice(0, mostSigns)
    .map((one) => signOf(outcomeOf(one), `${one.method}, seed ${one.seed}: ${spoken(verdictOf(one))}`));
  const body = () => element("div", "attempts", ...groupedBy(ordered, "method").map(methodColumn));
  return foldedRow(played[0].task, texts[played[0].question], marks, body);
}

/** @type {Record<string, (episode: Episode) => string>} */
const filters = { method: ({ method }) => method, verdict: verdictOf, difficulty: ({ difficulty }) => difficulty };

export function episodeList() {
  const search = element("input", "");
  Object.assign(search, { type: "search", placeholder: "Search questions and SQL", ariaLabel: "search" });
  const choosers = Object.entries(filters).map(([name, valueOf]) => ({
    valueOf,
    select: chooserOf(name, episodes.map(valueOf), { isCode: name === "verdict", fewest: 2 }),
  }));
  const status = Object.assign(element("p", "status"), { role: "status" });
  const list = element("div", "questions");
  const apply = () => {
    const words = search.value.trim().toLowerCase();
    const mentions = (/** @type {Episode} */ { task, question, steps }) =>
      [task, texts[question], ...steps.map((step) => texts[step.given])].some((text) =>
        text.toLowerCase().includes(words),
      );
    const kept = episodes.filter(
      (episode) =>
        choosers.every(({ valueOf, select }) => !select.value || valueOf(episode) === select.value) &&
        (!words || mentions(episode)),
    );
    const tasks = groupedBy(kept, "task");
    status.replaceChildren(`${counted(kept.length, "episode")} of ${counted(tasks.length, "task")}`);
    showInPages(list, tasks, taskRow);
  };
  const controls = element("div", "filters", search, ...choosers.map(({ select }) => select));
  controls.addEventListener("input", apply);
  apply();
  const lead = "✓ rewarded, ✕ a wrong answer, – any other end. One for each method and seed.";
  return panel({ title: "Episodes", lead }, controls, status, list);
}
