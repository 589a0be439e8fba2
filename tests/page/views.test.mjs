// The served page in a real Chromium, over a mart whose data and documents try to be markup.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { folder, hostile, martlet, write } from "../support/browser.mjs";
import { serve, visit } from "./visit.mjs";

// It looks a term up, runs a query with a fault that it leaves standing, and cites what it read.
async function scriptedModel() {
  const call = (name, given) => ({
    tool_calls: [{ id: name, type: "function", function: { name, arguments: JSON.stringify(given) } }],
  });
  const script = [
    call("search_documents", { query: "keeper" }),
    call("run_sql", { sql: "SELECT DISTINCT item FROM sales WHERE item = 'Tea' OR phone_kind = NULL" }),
    { content: "Tea is the keeper [terms#1]." },
  ];
  const model = createServer(async (request, response) => {
    const { messages } = await new Response(request).json();
    const turn = Math.min(messages.filter(({ role }) => role === "assistant").length, script.length - 1);
    const choice = { message: { role: "assistant", ...script[turn] }, finish_reason: "stop" };
    response.end(JSON.stringify({ choices: [choice], usage: { prompt_tokens: 10, completion_tokens: 5 } }));
  }).listen(0, "127.0.0.1");
  await once(model, "listening");
  model.unref();
  return ["--model", "openai:scripted", "--base-url", `http://127.0.0.1:${model.address().port}/v1`];
}

mkdirSync(join(folder, "policies"));
write("policies/terms.md", ["# Terms", "## Keeper", `A keeper is an item that sells. ${hostile}`]);
write("sales.csv", [
  "id,shop,item,sold_on,total_cents,phone,phone_kind",
  "1,a,Tea,2026-01-05,9007199254740993,555-0101,home",
  `2,a,"${hostile.replaceAll('"', '""')}",2026-02-05,250,555-0102,work`,
  "3,a,=1+1,2026-03-05,1000,555-0103,work",
  "4,b,Another shop's,2026-03-05,700,555-0104,home",
]);
write("mart.yaml", [
  JSON.stringify({
    martlet: 1,
    name: "till",
    description: hostile,
    source: "sales.csv",
    today: "2026-04-10",
    documents: "policies",
    tables: {
      sales: {
        description: hostile,
        key: ["id"],
        time: "sold_on",
        tenant: "shop",
        columns: { total_cents: { unit: "USD", minor_units: 2 } },
      },
    },
    metrics: {
      revenue: { table: "sales", sql: "sum(total_cents)", format: "money" },
      footfall: { table: "sales", sql: "count(*)", requires: ["time_window"] },
    },
    roles: { owner: {}, clerk: { approve: ["sales.phone"], deny: ["sales.total_cents"] } },
  }),
]);
const suiteCase = (id, rows) =>
  JSON.stringify({ id, question: "footfall last month", role: "owner", tenant: "a", expect: { rows } });
write("suite.jsonl", [suiteCase("right", [[1]]), suiteCase("wrong", [[2]])]);

const token = (name, ...flags) => martlet("token", "add", name, "--tenant", "a", "--role", ...flags).trim();
let people = 0; // each has a history of their own
const owner = () => token(`boss${++people}`, "owner", "--may-approve", "--may-evaluate");
const clerk = () => token(`desk${++people}`, "clerk");
clerk();
const { address } = await serve(["serve", "--suite", "suite.jsonl"]);

test("a token lets its holder in, and signing out leaves nothing", async () => {
  const { page, press, ask, texts } = await visit(address, "mlt_wrong");
  await page.getByRole("alert").waitFor();
  await page.getByLabel("Token").fill(clerk());
  await press("Sign in");
  await ask("footfall last month");
  assert.deepEqual(
    [await texts("nav a"), await texts(".figures dd")],
    [["Ask", "Board", "History", "Catalogue"], ["1"]],
  );
  await press("Sign out");
  await page.getByLabel("Token").waitFor();
  assert.deepEqual([await texts(".answer"), await page.evaluate(() => sessionStorage.length)], [[], 0]);
});

test("rows keep every digit and stay text, in the chart, the table and the download", async () => {
  const { page, press, ask, texts, complaints, requests } = await visit(address, owner());
  await ask("revenue by item");
  const byRevenue = [hostile, "$2.50", "=1+1", "$10.00", "Tea", "$90,071,992,547,409.93"];
  await page.locator("th").getByRole("button", { name: "revenue" }).press("Enter");
  assert.deepEqual(await texts(".result td"), byRevenue);
  assert.deepEqual((await texts(".ranking .name, .ranking .value")).sort(), byRevenue.toSorted());
  await press("revenue");
  const [download] = await Promise.all([page.waitForEvent("download"), press("Download CSV")]);
  const lines = readFileSync(await download.path(), "utf8").split("\n");
  assert.deepEqual(lines.slice(0, 3), ['\ufeff"item","revenue (USD)"', '"Tea",90071992547409.93', `"'=1+1",10.00`]);

  await press("Checks");
  assert.ok((await texts(".opened th")).includes("tenant scope"));
  await press("SQL");
  assert.match((await texts(".opened pre"))[1], /shop = 'a'/);
  assert.equal(await page.locator("main img").count(), 0);
  assert.deepEqual(
    complaints.filter((text) => !text.includes("401")),
    [],
  );
  assert.deepEqual(
    [...requests].filter((url) => !url.startsWith(address)),
    [],
  );
});

test("a question back is answered with a button, and a follow-up draws a line", async () => {
  const { page, ask, answered, texts } = await visit(address, owner());
  await ask("footfall");
  await answered(() => page.locator(".answer .choice", { hasText: "year to date" }).click());
  assert.deepEqual(await texts(".figures dd"), ["3"]);
  await ask("by month");
  assert.deepEqual(await texts(".lines circle title"), ["Jan 2026 · 1", "Feb 2026 · 1", "Mar 2026 · 1"]);
  assert.match((await texts(".asked .small")).at(-1), /Footfall.*by month/);
});

test("a model's answer shows its finding, its source and its cost", async () => {
  const withModel = await serve(["serve", "--engine", "agent", ...(await scriptedModel())]);
  const { press, ask, texts } = await visit(withModel.address, owner());
  await ask("Which item is a keeper?");
  assert.deepEqual(await texts(".result td"), ["Tea"]);
  assert.match((await texts(".finding"))[0], /null trap/);
  await press("Sources (1)");
  assert.match((await texts("blockquote"))[0], /<img src=x/);
  await press("Steps");
  assert.match((await texts(".opened > .small"))[0], /tokens in.*price unknown/);
});

test("the catalogue holds what the caller may see, and can be searched", async () => {
  const { page, open, texts } = await visit(address, clerk());
  await open("Catalogue");
  await page.getByText("needs approval").waitFor();
  assert.doesNotMatch((await texts("main"))[0], /revenue|total_cents|Another shop/);
  await page.getByRole("searchbox").fill("FOOTF");
  assert.deepEqual(await texts("main h2"), ["Metrics"]);
});

test("an answer that waits for approval arrives once another person gives it", async () => {
  const [asker, approver] = [await visit(address, clerk()), await visit(address, owner())];
  await asker.ask("list the phones of sales");
  assert.equal(await asker.page.getByRole("button", { name: "Approve" }).count(), 0);
  await approver.open("Approvals");
  await approver.press("Approve");
  await asker.page.getByRole("cell", { name: "555-0101" }).waitFor();
  await approver.page.getByText("approved by boss").waitFor();
});

test("a suite runs live, beside its stored verdicts", async () => {
  const { page, open, press, texts } = await visit(address, owner());
  await open("Evaluation");
  await press("Run");
  await page.getByText("Finished.").waitFor();
  await press("Run again");
  await page.getByText("0 fixed, 0 broken").waitFor();
  await page.getByText("Finished.").waitFor();
  assert.deepEqual(await texts(".score strong"), ["1 of 2", "1 of 2"]);
  assert.deepEqual(await texts(".verdicts .badge"), ["correct", "correct", "wrong answer", "wrong answer"]);
});

test("every view fits a phone, in the dark", async () => {
  const { page, ask, open } = await visit(address, owner(), {
    viewport: { width: 340, height: 700 },
    colorScheme: "dark",
  });
  await ask("revenue by item");
  for (const view of ["Catalogue", "Approvals", "Evaluation", "Ask"]) {
    await open(view);
    await page.locator(view === "Ask" ? ".answer" : `h1:text-is("${view}")`).waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340, view);
  }
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(17, 20, 24)");
});

test("the demo's picker changes the caller, and drops what the last one saw", async () => {
  const { page, ask, texts } = await visit((await serve(["demo", "--serve"])).address);
  await page.getByLabel("Example").selectOption("cafes");
  const seen = [];
  for (const tenant of ["1", "2"]) {
    await Promise.all([page.waitForResponse(/suggestions/), page.getByLabel("Tenant").selectOption(tenant)]);
    await page.getByRole("heading", { name: "Ask cafes" }).waitFor();
    await ask("sales last month");
    seen.push(...(await texts(".figures dd")));
  }
  assert.equal(seen.length, 2);
  assert.notEqual(seen[0], seen[1]);
});
