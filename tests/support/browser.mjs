// A real Chromium, and a folder to run the program in. Importing it skips the test where there is no Chromium.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";

const executablePath = process.env.PATH.split(delimiter)
  .flatMap((folder) => ["chromium", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);
if (!executablePath) {
  console.log("skipped: there is no chromium on the PATH");
  process.exit(77);
}

export const hostile = `</script><img src=x onerror="window.broken=1"><!-- {{data}} ${"w".repeat(200)}`;
export const folder = mkdtempSync(join(tmpdir(), "martlet-browser-"));
export const write = (name, lines) => writeFileSync(join(folder, name), lines.map((line) => `${line}\n`).join(""));

export const inFolder = { cwd: folder, env: { ...process.env, MARTLET_CACHE: join(folder, "cache") } };
export const martlet = (...call) =>
  execFileSync(process.env.MARTLET_PROGRAM, call, { ...inFolder, stdio: "pipe", encoding: "utf8" });

const { chromium } = createRequire(`${process.env.MARTLET_TOOLCHAIN}/web/`)("playwright-core");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

/** A page, with what it has complained of and asked for. */
export async function watchedPage(options) {
  const page = await browser.newPage(options);
  const [complaints, requests] = [[], new Set()];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => requests.add(request.url()));
  return { page, complaints, requests, texts: (selector) => page.locator(selector).allTextContents() };
}
