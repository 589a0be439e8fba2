// The page with no mart yet, and inside another site.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { folder, write } from "../support/browser.mjs";
import "./stalls.mjs";
import { serve, start, visit } from "./visit.mjs";

test("a file is uploaded, its guesses are confirmed, and it is asked", async () => {
  const cwd = join(folder, "empty");
  mkdirSync(cwd);
  const { page, press, ask, sees, checkAccess } = await visit((await serve(["serve"], { cwd })).address);
  await sees(/Up to \d+ MB/);
  await checkAccess("upload");
  const upload = (name, text) =>
    page.getByLabel("Data file").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
  await upload("broken.xlsx", "no workbook");
  await page.getByRole("alert").waitFor();
  await upload(
    "Orders 2025.csv",
    "order_id;ordered_on;shipped_on;total_cents\r\n1;2025-01-31;2025-02-02;1250\r\n2;2025-02-01;2025-02-03;300\r\n",
  );
  await sees("Is that right?");
  await checkAccess("guesses");
  await press("Start asking");
  await ask("how many orders in February 2025");
  assert.equal(await page.locator(".figures dd").textContent(), "1");
  assert.deepEqual(
    readdirSync(cwd)
      .filter((name) => /csv|xlsx|yaml$/.test(name))
      .sort(),
    ["Orders 2025.csv", "mart.yaml"],
  );
});

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return String(port);
}

test("the example app embeds it for its tenant, and no other origin may frame or call it", async () => {
  write("secret", ["a secret of thirty-two bytes, or rather more"]);
  const port = await freePort();
  const { address } = await serve(["serve", "--jwt-secret", "secret", "--allow-origin", `http://localhost:${port}`]);
  const python = join(process.env.MARTLET_TOOLCHAIN, "pytest/bin/python");
  const script = join(import.meta.dirname, "../../examples/embed/app.py");
  async function app(at) {
    const call = [script, address, "--secret", "secret", "--tenant", "2", "--role", "owner", "--port", at];
    return visit((await start(python, call)).address);
  }
  const statusFrom = (page) =>
    page.evaluate(async () => {
      const { martlet, token } = await (await fetch("session")).json();
      const asked = fetch(`${martlet}v1/me`, { headers: { authorization: `Bearer ${token}` } });
      return asked.then(({ status }) => status, String);
    });

  const { page } = await app(port);
  const frame = page.frameLocator("iframe");
  await frame.getByLabel("Your question").fill("revenue by item");
  await frame.getByLabel("Your question").press("Enter");
  await frame.getByText("Northern Kipper").first().waitFor();
  assert.equal(await statusFrom(page), 200);

  const stranger = await app("0");
  assert.match(await statusFrom(stranger.page), /Failed to fetch/);
  while (!stranger.complaints.some((text) => text.includes("frame-ancestors")))
    await stranger.page.waitForEvent("console");
});

test("a role switch that fails puts the picker back", async () => {
  const { page, sees, checkAccess } = await visit((await serve(["demo", "--serve"])).address);
  await sees("Try");
  await checkAccess("welcome");
  const before = await page.getByLabel("Example").inputValue();
  await page.route("**/demo/token", (route) => route.abort());
  await page.getByLabel("Example").selectOption({ index: 1 });
  await page.locator("main [role=alert]").waitFor();
  assert.equal(await page.getByLabel("Example").inputValue(), before);
});

test("cohorts are drawn as a grid", async () => {
  const { page, ask, sees, checkAccess } = await visit((await serve(["demo", "--serve"])).address);
  await page.getByLabel("Example").selectOption("saas");
  await sees("Ask saas");
  await ask("monthly cohort retention by months since signup in 2025");
  assert.equal(await page.locator(".grid tbody tr").count(), 12);
  await checkAccess("cohorts");
});
