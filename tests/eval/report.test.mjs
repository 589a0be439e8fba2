// report.html in a real Chromium, from a run whose every text tries to be markup.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";

const executablePath = process.env.PATH.split(delimiter)
  .flatMap((folder) => ["chromium", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);
if (!executablePath) {
  console.log("skipped: there is no chromium on the PATH");
  process.exit(77);
}

const hostile = `</script><img src=x onerror="window.broken=1"><!-- {{data}} ${"w".repeat(200)}`;
const folder = mkdtempSync(join(tmpdir(), "martlet-report-"));
const write = (name, lines) => writeFileSync(join(folder, name), lines.map((line) => `${line}\n`).join(""));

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
  const call = ["eval", "suite.jsonl", "--engine", "recorded:answers.jsonl", "--out", "run", "--min-pass", "0.5"];
  execFileSync(process.env.MARTLET_PROGRAM, call, {
    cwd: folder,
    env: { ...process.env, MARTLET_CACHE: join(folder, "cache") },
    stdio: "pipe",
  });
  return pathToFileURL(join(folder, "run/report.html")).href;
}

const report = makeReport();
const { chromium } = createRequire(`${process.env.MARTLET_TOOLCHAIN}/web/`)("playwright-core");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const page = await browser.newPage({ offline: true });
const [complaints, requests] = [[], new Set()];
page.on("console", (message) => complaints.push(message.text()));
page.on("pageerror", (error) => complaints.push(error.message));
page.on("request", (request) => requests.add(request.url()));

const texts = (selector) => page.locator(selector).allTextContents();
const panel = (title) => page.locator(".panel", { has: page.getByRole("heading", { name: title, exact: true }) });
async function openFirstQuestion() {
  await page.locator(".question > summary").first().click();
  await page.locator(".attempts").waitFor();
}

beforeEach(() => page.goto(report));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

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
  const saved = async (title) => {
    const [download] = await Promise.all([page.waitForEvent("download"), panel(title).getByText("CSV").click()]);
    return readFileSync(await download.path(), "utf8");
  };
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
