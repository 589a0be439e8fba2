// The page of `env report` in a real Chromium, from a real rollout and from a file whose every text tries to be markup.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hostile, martlet, openReport, write } from "../support/report_page.mjs";

function makeReport() {
  const task = (id, level, expect) => JSON.stringify({ id, question: `What of ${id}?`, tags: [level], expect });
  write("things.csv", ["name,amount", "a,9007199254740993", "b,2"]);
  write("mart.yaml", ["{martlet: 1, source: things.csv, tables: {things: {}}}"]);
  write("tasks.jsonl", [
    task("most", "hard", { sql: "SELECT max(amount) FROM things" }),
    task("why", "easy", { refuse: ["unsupported"] }),
  ]);
  martlet("env", "rollout", "tasks.jsonl", "--player", "expert", "--player", "always-refuse", "-o", "scripts.jsonl");
  const step = { text: hostile, tool: hostile, arguments: { sql: hostile }, observation: hostile, invalid: true };
  const used = { ms: 2, model_ms: 500, tokens: { input: 1200, output: 30 }, usd: 0.002 };
  const episode = (seed, exact_match, verdict) => ({
    ...{ version: 1, method: "=<b>own</b>", seed, task: "most", difficulty: "hard", question: hostile },
    steps: Array(seed).fill({ ...step, ...used }),
    receipt: { exact_match, verdict, [hostile]: hostile },
  });
  write(
    "own.jsonl",
    [episode(1, false, "wrong_answer"), episode(2, true, "correct")].map((one) => JSON.stringify(one)),
  );
  const point = (_, step) => JSON.stringify({ version: 1, method: "=<b>own</b>", step, reward: step / 50, loss: 1 });
  write("curve.jsonl", Array.from({ length: 50 }, point));
  martlet("env", "report", "scripts.jsonl", "own.jsonl", "--curve", "curve.jsonl", "-o", "report.html");
  return openReport("report.html");
}

const { report, page, complaints, requests, texts, panel, openFirstQuestion, saved } = await makeReport();

test("it shows the methods side by side, and their curves", async () => {
  assert.deepEqual(await texts(".card h2"), ["expert", "always-refuse", "=<b>own</b>"]);
  assert.deepEqual(await texts(".score"), ["100.0%in 3.0 turns", "50.0%in 1.0 turns", "50.0%in 1.5 turns"]);
  const byDifficulty = await panel("Exact match, by difficulty").locator("tr").allTextContents();
  assert.deepEqual(byDifficulty.slice(0, 3), ["Methodeasyhard", "expert100.0%100.0%", "always-refuse100.0%0.0%"]);
  assert.match(await saved("Exact match"), /^"'=<b>own<\/b>",0.5,0,1$/m);
  assert.match(await panel("Training: reward").locator(".raw").getAttribute("points"), /^0,100 2,98 /);
  assert.doesNotMatch(await panel("Training: loss").locator(".raw").getAttribute("points"), /NaN/);
  assert.match((await texts(".alarm"))[0], /did not all play the same tasks/);
});

test("an episode is shown step by step, as text, and nothing is loaded", async () => {
  await openFirstQuestion();
  const [expert, own] = [page.locator(".attempt").first(), page.locator(".attempt").last()];
  const tools = await expert.locator(".steps b").allTextContents();
  assert.deepEqual(tools, ["list_tables", "describe_table", "run_sql", "submit_sql"]);
  assert.match(await expert.locator(".seen").nth(2).textContent(), /9007199254740993/);
  assert.match(await expert.locator(".receipt").textContent(), /exact matchtruematched rows1/);
  assert.deepEqual(await own.locator("pre, blockquote").allTextContents(), [hostile, hostile, hostile]);
  await own.getByRole("button", { name: "seed 2" }).click();
  assert.equal(await own.locator(".total").textContent(), "4 ms · model 1,000 ms · 2,400 tokens in · 60 out · $0.004");
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual([complaints, [...requests]], [[], [report]]);
});

test("episodes can be searched and filtered", async () => {
  await page.getByRole("searchbox").fill("MAX(amount)");
  assert.deepEqual(await texts(".status"), ["1 episode of 1 task"]);
  await page.getByRole("searchbox").fill("");
  await page.getByLabel("verdict", { exact: true }).selectOption("correct");
  assert.deepEqual(await texts(".status"), ["4 episodes of 2 tasks"]);
});

test("it fits a phone and a desktop", async () => {
  await openFirstQuestion();
  for (const width of [340, 1400]) {
    await page.setViewportSize({ width, height: 800 });
    assert.ok((await page.evaluate("document.documentElement.scrollWidth")) <= width, `at ${width} pixels`);
  }
});
