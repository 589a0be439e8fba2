// report.html in a real Chromium, from a run whose every text tries to be markup.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hostile, martlet, openReport, write } from "../support/report_page.mjs";

function makeReport() {
  const gold = "SELECT name, amount FROM things ORDER BY name";
  const many = Array.from({ length: 120 }, (_, index) => `q${index}`);
  const answer = (id, arm, response) => JSON.stringify({ id, arm, response });
  write("things.csv", ["name,amount", "a,9007199254740993", "b,2"]);
  write("mart.yaml", ["{martlet: 1, source: things.csv, tables: {things: {}}}"]);
  write("suite.jsonl", [
    JSON.stringify({ id: "rows", question: hostile, tags: ["=1+1", hostile], split: "dev", expect: { sql: gold } }),
    ...many.map((id) =>
      JSON.stringify({ id, question: `Why ${id}?`, split: "test", expect: { refuse: ["unsupported"] } }),
    ),
  ]);
  const trace = [{ actor: "model", step: "think", ms: 3, detail: hostile }];
  write("answers.jsonl", [
    answer("rows", "old", {
      outcome: "answered",
      message: hostile,
      columns: [hostile, "n"],
      rows: [
        ["a", 7],
        ["b", 2],
      ],
      trace,
    }),
    answer("rows", "<b>new</b>", { kind: "sql", sql: gold }),
    ...many.flatMap((id) =>
      ["old", "<b>new</b>"].map((arm) => answer(id, arm, { kind: "refusal", reason: "unsupported" })),
    ),
  ]);
  martlet("eval", "suite.jsonl", "--engine", "recorded:answers.jsonl", "--out", "run", "--min-pass", "0.5");
  return openReport("run/report.html");
}

const { report, page, complaints, requests, texts, panel, openFirstQuestion, saved } = await makeReport();

test("it shows the figures, loads nothing, and keeps text as text", async () => {
  assert.deepEqual(await texts(".score strong"), ["99.2%", "100.0%"]);
  assert.deepEqual(await texts(".card h2"), ["old", "<b>new</b>"]);
  assert.equal(await panel("Pass rate").locator("circle").count(), 4);
  await openFirstQuestion();
  assert.equal((await texts(".asked"))[0], hostile);
  assert.deepEqual(await texts(".attempt blockquote"), [hostile]);
  assert.deepEqual(await texts(".trace li b"), ["think", "guard", "database"]);
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual([complaints, [...requests]], [[], [report]]);
});

test("it marks the cells that differ, with every digit", async () => {
  await openFirstQuestion();
  assert.deepEqual([await texts(".extra mark"), await texts(".lacking mark")], [["7"], ["9007199254740993"]]);
});

test("questions can be paged, searched, filtered, and reached from the charts", async () => {
  const ids = () => texts(".question > summary code");
  assert.equal((await ids()).length, 100);
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal((await ids()).length, 121);
  await page.getByRole("searchbox").fill("WHY q119");
  assert.deepEqual(await ids(), ["q119"]);
  await panel("Why answers failed").getByRole("button", { name: "wrong rows" }).click();
  assert.deepEqual(await ids(), ["rows"]);
  await page.getByLabel("arm", { exact: true }).selectOption("<b>new</b>");
  assert.deepEqual(await ids(), []);
  await panel("Before and after").getByRole("button", { name: "1", exact: true }).click();
  assert.deepEqual(await ids(), ["rows"]);
});

test("each chart's data can be saved, safe for a spreadsheet", async () => {
  assert.match(await saved("Passed, by tag"), /^"'=1\+1","old",0,1,1$/m);
  for (const title of ["Pass rate", "Differences", "Why answers failed", "Passed, by split", "Before and after"]) {
    assert.match(await saved(title), /<b>new<\/b>/);
  }
});

test("it fits a phone and a desktop", async () => {
  await openFirstQuestion();
  for (const width of [340, 1400]) {
    await page.setViewportSize({ width, height: 800 });
    assert.ok((await page.evaluate("document.documentElement.scrollWidth")) <= width, `at ${width} pixels`);
  }
});

test("its policy would stop markup, even if some were set", async () => {
  await assert.rejects(page.evaluate("document.body.innerHTML = '<b>x</b>'"), /TrustedHTML/);
});

test("the headline gives sealed cases apart from those that are open to tuning", async () => {
  martlet("eval", "suite.jsonl", "--seal", "--split", "test");
  martlet("eval", "suite.jsonl", "--engine", "recorded:answers.jsonl", "--arms", "old", "--out", "sealed");
  const sealed = await openReport("sealed/report.html");
  await sealed.page.goto(sealed.report);
  assert.deepEqual(await sealed.texts(".score"), ["100.0%120 of 120 sealed", "0.0%0 of 1 open to tuning"]);
});
