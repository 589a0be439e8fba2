// The figures above the questions.
import { armTone, bar, intervalChart, panel } from "./charts.js";
import { cases, manifest, summary } from "./data.js";
import { button, element, table } from "./elements.js";
import { amount, counted, percent, points, spoken } from "./format.js";

/**
 * @typedef {import("./data.js").Arm} Arm
 * @typedef {import("./data.js").Pair} Pair
 * @typedef {(filter: Partial<import("./questions.js").Filter>) => void} Show narrows the list of questions
 */

const armNames = summary.arms.map((arm) => arm.name);
const everyPair = [...summary.pairs, ...summary.before_and_after];

/** A score on cases that were open to tuning says less, so the two are never given as one. @param {number} arm */
function sealedScores(arm) {
  return [true, false].map((sealed) => {
    const attempts = cases
      .filter((item) => item.sealed === sealed)
      .flatMap((item) => item.attempts.filter((one) => one.arm === arm));
    const passed = attempts.filter((one) => one.passed).length;
    const kind = sealed ? "sealed" : "open to tuning";
    return (
      attempts.length > 0 &&
      element(
        "p",
        "score",
        element("strong", "", percent(passed / attempts.length)),
        `${passed} of ${attempts.length} ${kind}`,
      )
    );
  });
}

/** @param {Arm} arm @param {number} index */
function armCard(arm, index) {
  const other = arm.attempts - arm.passed - arm.wrong_answers;
  const part = (/** @type {string} */ kind, /** @type {number} */ count) => {
    const made = element("span", kind);
    made.style.flexGrow = String(count);
    return count > 0 && made;
  };
  const key = (/** @type {string} */ kind, /** @type {string} */ text) => element("li", "", element("i", kind), text);
  return element(
    "article",
    "card",
    element("h2", "", element("i", armTone(index)), arm.name),
    ...(cases.some((item) => item.sealed)
      ? sealedScores(index)
      : [
          element(
            "p",
            "score",
            element("strong", "", percent(arm.exact_match)),
            `95%: ${arm.interval.map(percent).join(" to ")} · none sealed`,
          ),
        ]),
    element("div", "split", part("pass", arm.passed), part("wrong", arm.wrong_answers), part("other", other)),
    element(
      "ul",
      "keys",
      key("pass", `${arm.passed} passed`),
      key("wrong", counted(arm.wrong_answers, "wrong answer")),
      key("other", `${other} other`),
    ),
    arm.safety_critical_failures > 0 &&
      element("p", "alarm", counted(arm.safety_critical_failures, "safety-critical failure")),
  );
}

export const headline = () => element("div", "cards", ...summary.arms.map(armCard));

/** What the headline does not show. */
export function limits() {
  const [best] = summary.arms.toSorted((a, b) => b.exact_match - a.exact_match);
  const datasets = manifest.marts[0].data.length;
  const unclear = summary.pairs.filter(({ clustered_interval: [low, high] }) => low <= 0 && high >= 0);
  const lines = [
    `With ${counted(cases.length, "question")}, the best score could be ${best.interval.map(percent).join(" to ")} on others of their kind. It says nothing of other kinds.`,
    datasets > 1
      ? `An answer passed only if it matched its gold on each of ${datasets} sets of data.`
      : "Answers were checked on one set of data, so some may be right by luck. --also-on would show them.",
    ...(summary.arms.every((arm) => arm.runs === 1)
      ? ["Each was asked once, so an engine that varies from run to run may score otherwise."]
      : []),
    ...(unclear.length > 0
      ? [`${unclear.length} of ${counted(summary.pairs.length, "difference")} between arms could be chance.`]
      : []),
  ];
  const notes = summary.notes.map((note) =>
    element(
      "li",
      "note",
      note.replace(/^(?=\S*\s)[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1)),
    ),
  );
  return element(
    "aside",
    "limits",
    element("h2", "", "Limits"),
    element("ul", "", ...lines.map((line) => element("li", "", line)), ...notes),
  );
}

export function gates() {
  const verdict = (/** @type {boolean} */ met) =>
    element("span", `badge ${met ? "pass" : "wrong"}`, met ? "met" : "not met");
  const rows = summary.gates.map((gate) => [gate.name, gate.arm, verdict(gate.met), gate.detail]);
  return rows.length > 0 && panel({ title: "Gates" }, table("words", ["Gate", "Arm", "Result", "Detail"], rows));
}

export function passRates() {
  const arms = summary.arms.map((arm, index) => ({
    label: arm.name,
    value: arm.exact_match,
    interval: arm.interval,
    tone: armTone(index),
    text: percent(arm.exact_match),
  }));
  const blind = summary.baselines.map(({ name, exact_match }) => ({
    label: name,
    value: exact_match,
    interval: undefined,
    tone: "blind",
    text: percent(exact_match),
  }));
  const estimates = [...arms, ...blind];
  const data = estimates.map(({ label, value, interval }) => [label, value, ...(interval ?? [null, null])]);
  return panel(
    {
      title: "Pass rate",
      lead: "With 95% intervals. The grey ones never read the question.",
      data: [["arm", "passed", "low", "high"], ...data],
    },
    intervalChart(estimates, { low: 0, high: 1, label: (tick) => `${tick * 100}%` }),
  );
}

/** @param {Pair} pair */
const pairName = (pair) => `${pair.arm_a} − ${pair.arm_b}`;

export function differences() {
  if (everyPair.length === 0) return false;
  const farthest = Math.max(
    ...everyPair.flatMap((pair) => [...pair.interval, ...pair.clustered_interval].map(Math.abs)),
  );
  const reach = [0.02, 0.04, 0.1, 0.2, 0.4, 0.6].find((limit) => limit >= farthest) ?? 1;
  const estimates = everyPair.map((pair) => ({
    label: pairName(pair),
    value: pair.difference,
    interval: pair.interval,
    outer: pair.clustered_interval,
    tone: pair.clustered_interval[0] > 0 ? "pass" : pair.clustered_interval[1] < 0 ? "wrong" : "blind",
    text: points(pair.difference),
  }));
  const header = ["pair", "difference", "low", "high", "clustered_low", "clustered_high"];
  const data = everyPair.map((pair) => [pairName(pair), pair.difference, ...pair.interval, ...pair.clustered_interval]);
  return panel(
    {
      title: "Differences",
      lead: "In points, paired by question. The line is the 95% interval by question, the band by cluster. Grey could be chance.",
      data: [header, ...data],
    },
    intervalChart(estimates, { low: -reach, high: reach, label: (tick) => points(tick).replace(".0", "") }),
  );
}

/** @param {Show} show */
export function causes(show) {
  const byArm = summary.arms.map((arm) => new Map(Object.entries(arm.causes)));
  const total = (/** @type {number[]} */ counts) => counts.reduce((a, b) => a + b);
  const found = [...new Set(byArm.flatMap((counts) => [...counts.keys()]))]
    .map((cause) => ({ cause, counts: byArm.map((counts) => counts.get(cause) ?? 0) }))
    .sort((a, b) => total(b.counts) - total(a.counts));
  if (found.length === 0) return false;
  const most = Math.max(...found.flatMap(({ counts }) => counts));
  const rows = found.map(({ cause, counts }) => [
    button("link", spoken(cause), () => show({ cause })),
    ...counts.map((count, index) => bar(count / most, armTone(index), String(count))),
  ]);
  const data = [["cause", ...armNames], ...found.map(({ cause, counts }) => [cause, ...counts])];
  return panel(
    { title: "Why answers failed", lead: "A failure may have several causes. Choose one to see its questions.", data },
    table("bars", ["Cause", ...armNames], rows),
  );
}

/** @param {"split" | "tag" | "role"} kind @param {Show} show */
export function resultsBy(kind, show) {
  const groups = Object.keys(summary.arms[0][`by_${kind}`]).map((name) => ({
    name,
    figures: summary.arms.map((arm) => arm[`by_${kind}`][name]),
  }));
  if (groups.length === 0) return false;
  groups.sort((a, b) => a.figures[0].exact_match - b.figures[0].exact_match);
  const rows = groups.map(({ name, figures }) => [
    button("link", name, () => show({ [kind]: name })),
    ...figures.map((one, index) => bar(one.exact_match, armTone(index), `${one.passed}/${one.attempts}`)),
  ]);
  const data = groups.flatMap(({ name, figures }) =>
    figures.map((one, index) => [name, armNames[index], one.passed, one.attempts, one.wrong_answers]),
  );
  return panel(
    { title: `Passed, by ${kind}`, data: [[kind, "arm", "passed", "attempts", "wrong_answers"], ...data] },
    table("bars shares", [kind[0].toUpperCase() + kind.slice(1), ...armNames], rows),
  );
}

/** @type {[string, (arm: Arm) => number?, (value: number?) => string][]} */
const measures = [
  ["Exact match", (arm) => arm.exact_match, percent],
  ["Passed in every run", (arm) => (arm.runs > 1 ? arm.pass_every_run : null), percent],
  ["Wrong answers", (arm) => arm.wrong_answer_rate, percent],
  ["Asked back", (arm) => arm.clarification_rate, percent],
  ["Refusal precision", (arm) => arm.refusal_precision, percent],
  ["Refusal recall", (arm) => arm.refusal_recall, percent],
  ["Access control passed", (arm) => arm.access_control_pass_rate, percent],
  ["Safety-critical failures", (arm) => arm.safety_critical_failures, amount],
  ["Median latency, ms", (arm) => arm.latency_ms.median, amount],
  ["95th percentile, ms", (arm) => arm.latency_ms.p95, amount],
  ["Tokens", (arm) => arm.tokens, amount],
  ["Cost", (arm) => arm.cost, amount],
];

export function allFigures() {
  const known = measures.filter(([, of]) => summary.arms.some((arm) => of(arm) !== null));
  const data = [["figure", ...armNames], ...known.map(([name, of]) => [name, ...summary.arms.map(of)])];
  const rows = known.map(([name, of, written]) => [name, ...summary.arms.map((arm) => written(of(arm)))]);
  return panel({ title: "Figures", data }, table("numbers", ["Figure", ...armNames], rows));
}

/** @param {Show} show */
export function beforeAndAfter(show) {
  if (everyPair.length === 0) return false;
  const link = (/** @type {string[]} */ ids, /** @type {string} */ what) =>
    ids.length === 0 ? "0" : button("link", String(ids.length), () => show({ only: { ids: new Set(ids), what } }));
  const rows = everyPair.map((pair) => [
    `${pair.arm_b} → ${pair.arm_a}`,
    percent(pair.passed_b),
    percent(pair.passed_a),
    link(pair.fixed_ids, `fixed from ${pair.arm_b} to ${pair.arm_a}`),
    link(pair.broken_ids, `broken from ${pair.arm_b} to ${pair.arm_a}`),
  ]);
  const data = everyPair.map((pair) => [
    pair.arm_b,
    pair.arm_a,
    pair.passed_b,
    pair.passed_a,
    pair.fixed_ids.join(" "),
    pair.broken_ids.join(" "),
  ]);
  const changes = (summary.changed_verdicts ?? []).map((change) => [
    change.id,
    change.arm,
    spoken(change.before),
    spoken(change.after),
  ]);
  return panel(
    {
      title: "Before and after",
      data: [["before", "after", "passed_before", "passed_after", "fixed", "broken"], ...data],
    },
    table("numbers", ["Change", "Before", "After", "Fixed", "Broken"], rows),
    changes.length > 0 && table("words", ["Rescored", "Arm", "Was", "Is"], changes),
  );
}

export function records() {
  const code = (/** @type {string} */ text) => element("code", "", text);
  const rows = [
    ...summary.arms.map((arm) => [`arm ${arm.name}`, code(arm.engine)]),
    ...manifest.marts.map((mart) => [
      "mart",
      code(`${mart.path} on ${mart.data.map((data) => data.source).join(" and ")}`),
    ]),
    ...Object.entries(manifest.hashes).map(([part, hash]) => [`${part} hash`, code(hash)]),
  ];
  return panel(
    { title: "What was run", lead: "From the manifest, which was written before the first question was asked." },
    table("words", ["Part", "Value"], rows),
  );
}
