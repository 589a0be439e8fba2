// A report that the program wrote, open in the browser with no network.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach } from "node:test";
import { pathToFileURL } from "node:url";
import { folder, watchedPage } from "./browser.mjs";

export { hostile, martlet, write } from "./browser.mjs";

/** Each test starts on a fresh load of it. */
export async function openReport(name) {
  const report = pathToFileURL(join(folder, name)).href;
  const { page, complaints, requests, texts } = await watchedPage({ offline: true });
  beforeEach(() => page.goto(report));

  const panel = (title) => page.locator(".panel", { has: page.getByRole("heading", { name: title, exact: true }) });
  async function openFirstQuestion() {
    await page.locator(".question > summary").first().click();
    await page.locator(".attempts").waitFor();
  }
  async function saved(title) {
    const [download] = await Promise.all([page.waitForEvent("download"), panel(title).getByText("CSV").click()]);
    return readFileSync(await download.path(), "utf8");
  }
  return { report, page, complaints, requests, texts, panel, openFirstQuestion, saved };
}
