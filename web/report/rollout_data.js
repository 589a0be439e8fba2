// The rollouts that the page shows, as src/env/report.cpp writes them.

/**
 * @typedef {number} Text an index into `texts`
 * @typedef {{mean: number, low: number, high: number}} Figure over seeds
 * @typedef {{name: string, episodes: number, tasks: number, seeds: number, failed: number, exact_match: Figure,
 *   reward: Figure, turns: Figure, invalid_turns: Figure}} Figures
 * @typedef {Figures & {by_difficulty: Figures[]}} Method
 * @typedef {{method: string, figure: string, points: [number, number][]}} Curve
 * @typedef {{text: Text, tool: string, given: Text, observation: Text, invalid: boolean, ms: number?,
 *   modelMs: number?, input: number?, output: number?, usd: number?}} Step
 * @typedef {{method: string, seed: string, task: string, question: Text, difficulty: string, prompt: Text,
 *   passed: boolean, verdict: string, error: Text, receipt: Text, steps: Step[]}} Episode
 *   A receipt has a name, a tab and a value on each line.
 */

/** @type {{martlet: string, methods: Method[], curves: Curve[], texts: string[], episodes: Episode[]}} */
export const { martlet, methods, curves, texts, episodes } = JSON.parse(
  document.getElementById("data")?.textContent ?? "",
);

const methodNames = [...new Set([...methods.map(({ name }) => name), ...curves.map(({ method }) => method)])];
/** Its place among all that the page names, which gives its colour. @param {string} name */
export const methodNumber = (name) => methodNames.indexOf(name);
