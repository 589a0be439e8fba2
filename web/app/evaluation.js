// A suite's stored verdicts, and beside them those of a run as it goes.
import { button, download, element, table } from "./elements.js";
import { counted, spoken } from "./format.js";
import { alarm, badge, callerText, code, folded, having, picker, section, when } from "./parts.js";

/**
 * @typedef {import("./types.js").Suite} Suite
 * @typedef {import("./types.js").Verdict} Verdict
 * @typedef {import("./types.js").Visit} Visit
 */

/** @param {Verdict?} verdict @param {import("./types.js").Case} item */
function verdictView(verdict, { gold }) {
  if (!verdict) return element("span", "small", "–");
  const mark = badge(
    verdict.passed ? "pass" : verdict.verdict === "wrong_answer" ? "wrong" : "other",
    spoken(verdict.verdict),
  );
  if (verdict.passed || !(verdict.detail || verdict.sql || gold)) return mark;
  const shown = (/** @type {string} */ title, /** @type {string?} */ text) =>
    text ? [element("p", "kicker", title), code(text)] : [];
  return folded(
    mark,
    element("p", "small", verdict.detail),
    ...shown("It wrote", verdict.sql),
    ...shown("The gold", gold),
  );
}

/** @param {string} title @param {string} figure @param {string} note */
const score = (title, figure, note) => [
  element("h2", "kicker", title),
  element("p", "score", element("strong", "", figure), note),
];

/** @param {Suite} suite */
function storedScore({ stored, cases }) {
  if (!stored) return score("Stored", "–", "no run has finished yet");
  const note = `passed, ${counted(stored.wrong_answers, "wrong answer")} · ${stored.engine} · ${when(stored.started)}`;
  const outdated = cases.filter((item) => item.changed || !item.stored).length;
  const since = outdated > 0 ? ` · ${counted(outdated, "case")} changed or added since` : "";
  return score("Stored", `${stored.passed} of ${stored.cases}`, note + since);
}

/** @param {Visit} visit @param {string} name @param {() => void} runAgain @param {boolean} start */
async function suiteView({ api }, name, runAgain, start) {
  const path = `evals/${encodeURIComponent(name)}`;
  /** @type {Suite} */
  const suite = await api.get(path);
  const cases = new Map(
    suite.cases.map((item) => [item.id, { item, place: element("div", "", verdictView(null, item)) }]),
  );
  const live = element("div", "card", ...score("This run", "–", "not started"));
  const meter = having(element("progress", ""), { max: String(suite.size), value: "0", "aria-label": "Cases scored" });
  const ending = having(element("p", "lead"), { role: "status" });
  const complain = (/** @type {unknown} */ error) => ending.replaceChildren(alarm(error));
  const run = button("primary", "Run again", runAgain);
  const stop = button("choice", "Stop", () => api.send("DELETE", `${path}/run`).catch(complain));
  const saveReport = async () =>
    download(`${name}.html`, await (await api.send("GET", `${path}/report`, { accept: "text/html" })).text());
  const save = button("choice", "Download the report", () => saveReport().catch(complain));
  if (!suite.stored) [run.textContent, save.hidden] = ["Run", true];
  stop.hidden = true;

  /** @type {Map<string, boolean | undefined>} */
  const latest = new Map(suite.cases.map(({ id, stored }) => [id, stored?.passed]));
  const onlyFailures = having(element("input", ""), { type: "checkbox" });
  function narrow() {
    for (const [id, { place }] of cases)
      place.closest("tr")?.toggleAttribute("hidden", onlyFailures.checked && latest.get(id) !== false);
  }
  onlyFailures.addEventListener("change", narrow);

  async function follow() {
    [run.hidden, stop.hidden] = [true, false];
    if (!suite.running) await api.post(`${path}/run`);
    let [done, passed, fixed, broken] = [0, 0, 0, 0];
    for await (const { name: event, data } of api.events(`${path}/run`, {})) {
      if (event === "end") {
        ending.textContent =
          data.error ?? (data.state === "finished" ? "Finished. These verdicts are now the stored ones." : "Stopped.");
        save.hidden &&= data.state !== "finished";
        return;
      }
      const { item, place } = cases.get(data.id) ?? {};
      const changed = item?.stored && !item.changed && item.stored.passed !== data.passed;
      [done, passed] = [done + 1, passed + Number(data.passed)];
      if (changed) [fixed, broken] = [fixed + Number(data.passed), broken + Number(!data.passed)];
      if (item)
        place?.replaceChildren(
          verdictView(data, item),
          changed ? element("b", "small", data.passed ? " fixed" : " broken") : "",
        );
      latest.set(data.id, data.passed);
      narrow();
      meter.value = done;
      const note = suite.stored ? `passed · ${fixed} fixed, ${broken} broken` : "passed";
      live.replaceChildren(...score("This run", `${passed} of ${done}`, note), meter);
    }
  }
  if (start || suite.running) {
    follow()
      .catch(complain)
      .finally(() => ([run.hidden, stop.hidden, run.textContent] = [false, true, "Run again"]));
  }

  const rows = [...cases.values()].map(({ item, place }) => [
    element(
      "div",
      "",
      item.question,
      element("p", "small", [item.id, callerText(item), item.expected].filter(Boolean).join(" · ")),
    ),
    element(
      "div",
      "",
      verdictView(item.stored, item),
      item.changed && element("p", "small", "The case has changed since."),
    ),
    place,
  ]);
  return [
    element("div", "cards", element("div", "card", ...storedScore(suite)), live),
    element("div", "row", run, stop, save, element("label", "field", onlyFailures, "Only failures"), ending),
    section(
      counted(suite.size, "case") + (suite.sealed > 0 ? `, and ${suite.sealed} sealed that are not run` : ""),
      table("verdicts", ["Question", "Stored", "This run"], rows),
    ),
  ];
}

/** @param {Visit} visit */
export async function evaluationView(visit) {
  /** @type {{suites: Suite[]}} */
  const { suites } = await visit.api.get("evals");
  const body = element("div", "stack");
  let latest = 0;
  /** @param {string} name @param {boolean} start */
  async function show(name, start = false) {
    const mine = ++latest;
    const parts = await suiteView(visit, name, () => show(name, true), start).catch((error) => [alarm(error)]);
    if (mine !== latest) return;
    body.replaceChildren(...parts);
    if (start) /** @type {HTMLElement?} */ (body.querySelector("button:not([hidden])"))?.focus();
  }
  if (suites.length > 0) await show(suites[0].name);
  else body.append(section("No suites", "Start the server with --suite FILE to score it here."));
  const names = suites.map(({ name }) => ({ value: name, label: name }));
  const title = element(
    "header",
    "row",
    element("h1", "", "Evaluation"),
    names.length > 0 && picker("Suite", names, null, show),
  );
  return element("div", "stack", title, body);
}
