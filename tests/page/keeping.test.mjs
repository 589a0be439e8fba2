// History, links, the board and feedback, each of which is one person's alone; and what the mart's owner learns.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, martlet, write } from "../support/browser.mjs";
import { money, revenueOf, token } from "./stalls.mjs";
import { serve, visit } from "./visit.mjs";

const keeper = token("keeper", "owner", "1", "--may-edit", "--may-evaluate");
const suiteCase = (id, count) =>
  JSON.stringify({ id, question: "how many stalls", role: "owner", tenant: "1", expect: { rows: [[count]] } });
write("suite.jsonl", [suiteCase("right", 1), suiteCase("wrong", 2)]);
const { address } = await serve(["serve", "--suite", "suite.jsonl"]);
const lastMonth = money(revenueOf(({ sold_on }) => sold_on.startsWith("2026-03")));

const call = (secret, path, body) =>
  fetch(`${address}v1/${path}`, {
    headers: { authorization: `Bearer ${secret}`, "content-type": "application/json" },
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  });

test("a conversation survives a reload, and starting over can be undone", async () => {
  const { page, ask, press, sees, texts } = await visit(address, token("ann", "owner", "1"));
  await ask("revenue last month");
  await page.reload();
  await sees(lastMonth);
  await ask("only web");
  await sees(money(revenueOf(({ sold_on, channel }) => sold_on.startsWith("2026-03") && channel === "web")));
  await press("Start over");
  assert.deepEqual(await texts(".answer"), []);
  await press("Undo start over");
  await page.locator(".answer").nth(1).waitFor();
  await Promise.all([page.waitForResponse(/history/), press("Start over")]);
  await page.reload();
  await sees("What the stalls sold.");
});

test("a link asks again as whoever opens it, and the board and history are one person's", async () => {
  const [bea, cal, dot] = [token("bea", "owner", "1"), token("cal", "owner", "2"), token("dot", "owner", "1")];
  const first = await visit(address, bea);
  await first.ask("revenue by item");
  await first.ask("last month");
  await first.press("Pin");
  await first.sees("It is on your board.");
  const link = await first.page
    .getByRole("link", { name: "Copy link" })
    .last()
    .evaluate(({ href }) => href);
  assert.doesNotMatch(link, /Jam/);

  const second = await visit(link, cal);
  await second.sees("Northern Kipper");
  assert.match((await second.texts(".reading"))[0], /Mar/);
  assert.doesNotMatch((await second.texts("main"))[0], /Jam/);
  await second.open("Board");
  await second.sees("Nothing is pinned");

  await first.open("Board");
  await first.sees("As of");
  await first.checkAccess("board");
  await Promise.all([first.page.waitForResponse(/ask$/), first.press("Refresh")]);
  await first.open("History");
  await first.sees("pinned");
  await first.checkAccess("history");

  const { turns } = await (await call(bea, "history")).json();
  for (const other of [cal, dot]) {
    assert.equal((await call(other, "ask", { again: turns[1].id })).status, 404);
    assert.equal((await call(other, "feedback", { turn: turns[1].id, right: false })).status, 404);
    await call(other, "history", { change: "forget", ids: turns.map(({ id }) => id) });
    assert.equal((await call(other, "review")).status, 403);
  }
  assert.deepEqual((await (await call(dot, "history")).json()).turns, []);
  assert.deepEqual((await (await call(bea, "history")).json()).turns, turns);
});

test("the owner sees what went wrong, teaches a word, and keeps the file's comments", async () => {
  const asker = await visit(address, token("eve", "owner", "1"));
  await asker.ask("dosh last month");
  await asker.press("Start over");
  await asker.ask("dosh last month");
  await asker.ask("number of sales");
  await asker.press("Wrong");
  await asker.page.getByLabel("Comment").fill("counts void ones");
  await asker.press("Send");
  await asker.sees("Sent to whoever");
  await asker.ask("revenue in March 2026");
  await asker.press("Right");
  await asker.page.getByLabel("Comment").waitFor();
  const neighbour = await visit(address, token("fay", "owner", "2"));
  await neighbour.ask("wonga for kippers");

  const { page, open, press, sees, texts, checkAccess } = await visit(address, keeper);
  await open("Teach");
  await sees("counts void ones");
  assert.deepEqual(await texts("h3"), ["dosh last month", "number of sales", "revenue in March 2026"]);
  const first = page.locator("article").first();
  await first.getByRole("button", { name: "Teach" }).click();
  await first.getByLabel("The word that people use").fill("dosh");
  await first.getByLabel("What it means").fill("revenue");
  await first.getByRole("button", { name: "Preview" }).click();
  await sees(/it changes 1\./);
  assert.match((await texts("ins"))[0], /synonyms: \[dosh\]/);
  await checkAccess("teach");
  assert.doesNotMatch(readFileSync(join(folder, "mart.yaml"), "utf8"), /dosh/);
  await press("Apply");
  await sees("The mart file is saved");
  assert.match(readFileSync(join(folder, "mart.yaml"), "utf8"), /# Finance owns this one.\n.*dosh/);
  await asker.press("Start over");
  await asker.ask("dosh last month");
  await asker.sees(lastMonth);

  await press("Add to the suite");
  await sees(/Added to/);
  const added = (await texts("article .lead")).at(-1).match(/Added to (.*)\./)[1];
  assert.match(martlet("eval", added, "--out", "confirmed"), /auto +2\/3/);
});

test("evaluation marks a case that has changed, and shows failures beside their gold", async () => {
  write("suite.jsonl", [suiteCase("right", 1), suiteCase("wrong", 2)]);
  const { page, open, press, sees, checkAccess } = await visit(address, keeper);
  await open("Evaluation");
  await press("Run");
  await sees("Finished.");
  await page.getByLabel("Only failures").check();
  assert.equal(await page.locator(".verdicts tbody tr:visible").count(), 1);
  await page.locator("summary:visible").last().click();
  await sees("The gold");
  await checkAccess("evaluation");
  write("suite.jsonl", [suiteCase("right", 1), suiteCase("wrong", 1)]);
  await page.reload();
  await sees("The case has changed since.");
  assert.equal(await page.getByText("The case has changed since.").count(), 1);
});
