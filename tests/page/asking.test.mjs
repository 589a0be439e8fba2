// Guided asking, charts and tables.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, write } from "../support/browser.mjs";
import { money, revenueOf, sales, token } from "./stalls.mjs";
import { serve, visit } from "./visit.mjs";

const ann = (name) => token(name, "owner", "1");
ann("first");
const { address } = await serve(["serve"]);

test("completions are of the caller's own values, and each is answered", async () => {
  const { page, answered, texts, sees, checkAccess } = await visit(address, ann("typist"));
  await sees("“Today” is fixed at Apr 10, 2026. The latest sales are from Apr 7, 2026.");
  await sees("Harbour Jams");
  const box = page.getByLabel("Your question");
  const [reply] = await Promise.all([page.waitForResponse(/complete\?/), box.fill("revenue for North")]);
  assert.deepEqual((await reply.json()).completions, []);
  await box.fill("revenue for we");
  await page.getByRole("option", { name: "revenue for web", exact: true }).waitFor();
  await box.fill("rev");
  await page.getByRole("option", { name: "revenue", exact: true }).waitFor();
  await checkAccess("completions");
  await page.keyboard.press("ArrowDown");
  await answered(() => page.keyboard.press("Enter"));
  assert.match((await texts(".reading"))[0], /revenue/i);
});

test("a part of an answer is changed in place", async () => {
  const { page, ask, press, sees, texts, checkAccess } = await visit(address, ann("editor"));
  await ask("revenue last month");
  await sees(money(revenueOf(({ sold_on }) => sold_on.startsWith("2026-03"))));
  await page.locator(".part", { hasText: /month|Mar/ }).click();
  await page.locator(".well .choice").first().waitFor();
  await checkAccess("editing");
  await press(/last year/);
  await sees(money(revenueOf(({ sold_on }) => sold_on < "2026")));
  await press("+ group");
  await press(/channel/);
  await sees(money(revenueOf(({ sold_on, channel }) => sold_on < "2026" && channel === "web")));
  assert.equal((await texts(".answer")).length, 1);
});

test("a bar drills down as far as the rows behind it", async () => {
  const { page, ask, press, answered, last, checkAccess } = await visit(address, ann("driller"));
  await ask("revenue by channel in March 2026");
  await page.locator(".ranking > div", { hasText: "web" }).click();
  await page.getByText("Look into web").waitFor();
  await checkAccess("drilling");
  await answered(() => press(/rows/));
  const behind = sales.filter(
    (sale) =>
      sale.stall_id === 1 && sale.channel === "web" && sale.status === "paid" && sale.sold_on.startsWith("2026-03"),
  );
  assert.equal(await last.locator(".result tbody tr").count(), behind.length);
});

test("bars show the largest, and the chart downloads as an image", async () => {
  const { ask, texts, sees, downloaded, press, page } = await visit(address, ann("ranker"));
  await ask("revenue by item");
  const best = Math.max(...sales.map(({ item }) => revenueOf((sale) => sale.item === item)));
  assert.equal((await texts(".ranking .value"))[0], money(best));
  await sees(/The 20 largest of \d+/);
  const picture = readFileSync(await (await downloaded("Download image")).path());
  assert.equal(picture.subarray(1, 4).toString(), "PNG");
  assert.ok(picture.length > 10_000);
  await press("Histogram");
  await page.locator(".histogram .bin").first().waitFor();
});

test("an unfinished month is marked, and twelve months need no inner scroll", async () => {
  const { page, ask, sees, press, last } = await visit(address, ann("planner"));
  await ask("revenue by month since May 2025");
  await sees("Dashed: Apr 2026 is not over yet.");
  assert.equal(await last.locator(".result tbody tr").count(), 12);
  assert.equal(await last.locator(".listing .scroll").evaluate((box) => box.scrollHeight - box.clientHeight), 0);
  await press("SQL");
  await page.waitForFunction(
    () => document.querySelector(".opened pre").getBoundingClientRect().top < innerHeight - 100,
  );
});

test("each kind of chart is drawn where it fits, and no figure is clipped on a phone", async () => {
  const { page, ask, press, last, checkAccess } = await visit(address, ann("charter"));
  await ask("revenue by channel and quarter");
  await press("Grouped");
  assert.equal(await last.locator(".keys li").count(), 3);
  await press("Stacked");
  assert.equal(await last.locator(".ranking > div").first().locator(".track span").count(), 3);
  await ask("revenue and number of sales by item");
  await press("Scatter");
  assert.equal(await last.locator("svg circle").count(), new Set(sales.map(({ item }) => item)).size - 1);
  await ask("distribution of amount");
  const binned = await last.locator(".histogram .value").allTextContents();
  assert.equal(
    binned.reduce((sum, text) => sum + Number(text), 0),
    360,
  );
  await ask("distribution of amount in steps of 50");
  assert.equal(await last.locator(".histogram .bin").count(), 6);
  await ask("revenue by month and channel");
  await press("Grid");
  assert.equal(await last.locator(".grid tbody tr").count(), 15);
  await ask("total amount and average amount");
  await checkAccess("charts");
  await page.setViewportSize({ width: 340, height: 700 });
  const clipped = (items) =>
    items.filter((item) => item.scrollWidth > item.clientWidth).map((item) => item.textContent);
  const heights = await page.locator(".result tbody tr").evaluateAll((rows) => rows.map((row) => row.offsetHeight));
  assert.ok(Math.max(...heights) < 60, "a name is broken into letters");
  assert.deepEqual(await page.locator(".figures dd, .ranking .value").evaluateAll(clipped), []);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
});

test("a cut result is sorted by the database, and its file is whole or says that it is not", async () => {
  const own = sales.filter(({ stall_id }) => stall_id === 1);
  write("cut.yaml", [readFileSync(join(folder, "mart.yaml"), "utf8"), "limits: {rows: 20}"]);
  for (const [limit, lines, notice] of [
    ["1000", own.length, `The file has all ${own.length} rows.`],
    ["100", 100, "The file was cut: it has only the first 100 rows."],
  ]) {
    const cutting = await serve(["serve", "--mart", "cut.yaml", "--export-rows", limit]);
    const { page, ask, press, sees, downloaded } = await visit(cutting.address, ann(`exporter${limit}`));
    await ask("list the id and amount of sales");
    await sees("Only the first 20 rows");
    await press(/^id$/i);
    await page.locator("th[aria-sort=ascending]").waitFor();
    await press(/^id$/i);
    await page.getByRole("cell", { name: String(own.at(-1).id), exact: true }).waitFor();
    const file = readFileSync(await (await downloaded("Download CSV")).path(), "utf8");
    assert.equal(file.trim().split("\n").length, lines + 1);
    await sees(notice);
  }
});

test("a follow-up that is typed during an answer waits for it", async () => {
  const { page, type, sees } = await visit(address, ann("hasty"));
  const { promise: released, resolve: release } = Promise.withResolvers();
  await page.route("**/v1/ask", (route) => released.then(() => route.continue()));
  await type("revenue last month");
  await type("only web");
  await sees("Waiting for the answer before");
  release();
  await sees(money(revenueOf(({ sold_on, channel }) => sold_on.startsWith("2026-03") && channel === "web")));
});

test("the catalogue gives a metric's filter in words, and finds values and synonyms", async () => {
  const { page, open, sees, texts, checkAccess } = await visit(address, ann("reader"));
  await open("Catalogue");
  await sees(/amount.*status is .?paid/i);
  await checkAccess("catalogue");
  for (const sought of ["route", "counter"]) {
    await page.getByRole("searchbox").fill(sought);
    await page.locator(".entries").waitFor();
    assert.deepEqual(await texts(".entries tbody tr > :first-child"), ["channel "]);
  }
});
