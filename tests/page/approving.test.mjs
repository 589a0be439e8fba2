// An asker and an approver, each in a tab of their own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { martlet } from "../support/browser.mjs";
import { token } from "./stalls.mjs";
import { serve, visit } from "./visit.mjs";

const boss = token("boss", "owner", "1", "--may-approve");
const { address } = await serve(["serve"]);
const cardOf = (id) => `what is the card of the sale with id ${id}`;

async function states(...names) {
  const reply = await fetch(`${address}v1/approvals`, { headers: { authorization: `Bearer ${boss}` } });
  const { approvals } = await reply.json();
  return names.map((name) => approvals.find((approval) => approval.name === name).state);
}
async function waitingAsker(name, id) {
  const asker = await visit(address, token(name, "clerk", "1"));
  await asker.ask(cardOf(id));
  await asker.sees("a person must approve it");
  return asker;
}
async function approverOf(id) {
  const approver = await visit(address, boss);
  await approver.open("Approvals");
  const card = approver.page.locator("article", { hasText: cardOf(id) });
  await card.waitFor();
  return { ...approver, card, control: (name) => card.getByRole("button", { name }) };
}

test("a double click decides one request, and one that arrives moves none", async () => {
  const first = await waitingAsker("ada", 2);
  await waitingAsker("ben", 3);
  const { page, card, control, sees, checkAccess } = await approverOf(2);
  assert.match(await card.textContent(), /Harbour Jams/);
  const place = await control("Approve").boundingBox();
  await waitingAsker("cyd", 5);
  await sees(cardOf(5));
  assert.deepEqual(await control("Approve").boundingBox(), place);
  await page.mouse.dblclick(place.x + 10, place.y + 10, { delay: 80 });
  await first.sees("4000-1");
  assert.deepEqual(await states("ada", "ben", "cyd"), ["used", "pending", "pending"]);
  await checkAccess("approvals");
});

test("a waiting approval survives a reload, and is not spent while its card is put away", async () => {
  const asker = await waitingAsker("dee", 6);
  await asker.page.reload();
  await asker.sees("a person must approve it");
  await asker.press("Start over");
  const { control, sees } = await approverOf(6);
  await control("Approve").click();
  await sees("approved by boss");
  await asker.page.waitForTimeout(2500); // it looks every second
  assert.deepEqual(await states("dee"), ["approved"]);
  await asker.press("Undo start over");
  await asker.sees("4000-5");
  assert.deepEqual(await states("dee"), ["used"]);
});

test("a no says by whom and until when, and can be reversed", async () => {
  const asker = await waitingAsker("eli", 7);
  const { page, control } = await approverOf(7);
  await control("Deny").click();
  await asker.sees(/Denied by boss\. That holds until \w+ \d+/);
  await asker.checkAccess("denied");
  for (const name of ["Reverse", "Approve"]) {
    await control(name).waitFor();
    await page.waitForTimeout(600); // a button that has just appeared takes no click
    await control(name).click();
  }
  await asker.sees("4000-6");
});

test("a revoked token signs its holder out, and a dead server shows in any view", async () => {
  const leaver = await visit(address, token("leaver", "owner", "1"));
  await leaver.ask("revenue");
  await leaver.open("Catalogue");
  martlet("token", "revoke", "leaver");
  await leaver.sees("revoked");
  assert.deepEqual(await leaver.texts(".answer, .entries"), []);
  await leaver.checkAccess("sign-in");

  const { server, address: doomed } = await serve(["serve"]);
  const { open, sees, checkAccess } = await visit(doomed, boss);
  await open("History");
  await sees("Nothing yet");
  server.kill("SIGKILL");
  await sees("The server cannot be reached");
  await checkAccess("lost");
});
