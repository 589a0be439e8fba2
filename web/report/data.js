// The run that the page shows, as src/eval/reports/report.cpp writes it.

/**
 * @typedef {[number, number]} Interval
 * @typedef {{cases: number, attempts: number, passed: number, exact_match: number, interval: Interval,
 *   pass_every_run: number, wrong_answers: number, wrong_answer_rate: number, refusal_precision: number?,
 *   refusal_recall: number?, clarification_rate: number, access_control_pass_rate: number?,
 *   safety_critical_failures: number, latency_ms: {median: number?, p95: number?}, tokens: number?,
 *   cost: number?}} Figures
 * @typedef {Record<string, Figures>} Groups
 * @typedef {Figures & {name: string, engine: string, runs: number, causes: Record<string, number>,
 *   by_split: Groups, by_tag: Groups, by_role: Groups}} Arm
 * @typedef {{arm_a: string, arm_b: string, difference: number, interval: Interval, clustered_interval: Interval,
 *   fixed_ids: string[], broken_ids: string[], passed_a: number, passed_b: number, questions: number,
 *   clusters: number, resamples: number}} Pair
 * @typedef {{id: string, arm: string, run: number, before: string, after: string}} Change
 * @typedef {{suite: string, arms: Arm[], pairs: Pair[], before_and_after: Pair[], notes: string[],
 *   baselines: {name: string, reply: string, passed: number, cases: number, exact_match: number}[],
 *   gates: {name: string, arm: string, met: boolean, detail: string}[], changed_verdicts?: Change[]}} Summary
 * @typedef {{martlet: string, started_at: string, hashes: Record<string, string>,
 *   marts: {path: string, data: {source: string}[]}[]}} Manifest
 * @typedef {{at: number, differs: boolean, cells: (string | null)[]}} Row
 * @typedef {{columns: string[], total: number, cut: boolean, rows: Row[]}} Excerpt
 * @typedef {{actor: string, step: string, ms: number?, detail: string}} Step
 * @typedef {{arm: number, run: number, passed: boolean, wrong: boolean, critical: boolean, verdict: string,
 *   detail: string, causes: string[], kind: string, message: string, missing: string[], options: string[],
 *   reason: string, sql: string, goldSql: string, ms: number?, tokens: number?, cost: number?,
 *   findings: {code: string, message: string}[], steps: Step[], rows: Excerpt?, gold: Excerpt?}} Attempt
 * @typedef {{id: string, question: string, hint: string, split: string, tags: string[], role: string,
 *   caller: string[], expected: string, sealed: boolean, attempts: Attempt[]}} Case
 */

/** @type {{summary: Summary, manifest: Manifest, cases: Case[]}} */
export const { summary, manifest, cases } = JSON.parse(document.getElementById("data")?.textContent ?? "");
