// A server, and a person at its page.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { inFolder, watchedPage } from "../support/browser.mjs";

const axe = createRequire(`${process.env.MARTLET_TOOLCHAIN}/web/`)("axe-core");

/** Starts a program that prints its address first. */
export async function start(program, call, options = {}) {
  const server = spawn(program, call, { ...inFolder, stdio: "pipe", ...options });
  after(() => server.kill());
  let said = "";
  server.stderr.on("data", (text) => (said += text));
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), once(server, "close")]);
  assert.equal(typeof address, "string", said);
  return { address: `${address}/`, server };
}
export const serve = (call, options) => start(process.env.MARTLET_PROGRAM, [...call, "--port", "0"], options);

export async function visit(address, secret, options = {}) {
  const watched = await watchedPage(options);
  const { page } = watched;
  page.setDefaultTimeout(Number(process.env.PAGE_PATIENCE_MS ?? 30_000));
  after(() => page.close());
  await page.goto(address);
  if (secret) {
    await page.getByLabel("Token").fill(secret);
    await page.keyboard.press("Enter");
  }
  const button = (name) => page.getByRole("button", { name, exact: typeof name === "string" }).last();
  async function answered(action) {
    const before = await page.locator(".answer").count();
    await action();
    await page.locator(".answer").nth(before).waitFor();
  }
  async function type(question) {
    await page.getByLabel("Your question").fill(question);
    await page.keyboard.press("Enter");
  }
  async function downloaded(name) {
    const [download] = await Promise.all([page.waitForEvent("download"), button(name).click()]);
    return download;
  }
  /** In both colour schemes. With PAGE_PICTURES, it also saves how the page looks, wide and narrow. */
  async function checkAccess(name) {
    await page.evaluate(axe.source);
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate(() => globalThis.axe.run());
      const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 150)}`));
      assert.deepEqual(faults, [], `${name}, ${colorScheme}`);
      for (const width of process.env.PAGE_PICTURES ? [375, 1280] : []) {
        await page.setViewportSize({ width, height: 720 });
        await page.screenshot({
          path: `${process.env.PAGE_PICTURES}/${name}-${colorScheme}-${width}.png`,
          fullPage: true,
        });
      }
    }
  }
  return {
    ...watched,
    button,
    answered,
    type,
    downloaded,
    checkAccess,
    last: page.locator(".turns > article").last(),
    press: (name) => button(name).click(),
    ask: (question) => answered(() => type(question)),
    open: (name) => page.locator("nav").getByRole("link", { name }).click(),
    sees: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
  };
}
