// A page that the program wrote, open in a real Chromium with no network. Importing it skips the test without one.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, beforeEach } from "node:test";
import { pathToFileURL } from "node:url";

const executablePath = process.env.PATH.split(delimiter)
  .flatMap((folder) => ["chromium", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);
if (!executablePath) {
  console.log("skipped: there is no chromium on the PATH");
  process.exit(77);
}

export const hostile = `</script><img src=x onerror="window.broken=1"><!-- {{data}} ${"w".repeat(200)}`;
const folder = mkdtempSync(join(tmpdir(), "martlet-report-"));
export const write = (name, lines) => writeFileSync(join(folder, name), lines.map((line) => `${line}\n`).join(""));

export function martlet(...call) {
  const env = { ...process.env, MARTLET_CACHE: join(folder, "cache") };
  execFileSync(process.env.MARTLET_PROGRAM, call, { cwd: folder, env, stdio: "pipe" });
}

/** Each test starts on a fresh load of it. */
export async function openReport(name) {
  const report = pathToFileURL(join(folder, name)).href;
  const { chromium } = createRequire(`${process.env.MARTLET_TOOLCHAIN}/web/`)("playwright-core");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const page = await browser.newPage({ offline: true });
  const [complaints, requests] = [[], new Set()];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => requests.add(request.url()));
  beforeEach(() => page.goto(report));
  after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
  });

  const texts = (selector) => page.locator(selector).allTextContents();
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
