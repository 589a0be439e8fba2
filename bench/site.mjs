// The size of the shop example's site, and the time from opening it to its first answer, in a new browser context.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { folder, martlet, watchedPage } from "../tests/support/browser.mjs";
import { serveFolder } from "../tests/support/static_server.mjs";

test("site", async () => {
  martlet("example", "shop", "--out", "shop");
  martlet("site", "--mart", "shop", "--suite", "shop/suite.jsonl", "-o", "site");
  const site = join(folder, "site");
  const sizes = readdirSync(site)
    .map((name) => [name, readFileSync(join(site, name))])
    .map(([name, bytes]) => ({
      name,
      plain: bytes.length,
      zipped: gzipSync(bytes).length,
      brotli: brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 6 } }).length,
    }));
  for (const [part, pattern] of Object.entries({
    all: /./,
    DuckDB: /^duckdb/,
    core: /^core/,
    dictionary: /\.(noun|verb|adj|adv)\./,
    data: /^data\.duckdb/,
  })) {
    const megabytes = (key) =>
      (sizes.filter(({ name }) => pattern.test(name)).reduce((sum, one) => sum + one[key], 0) / 1e6).toFixed(1);
    console.log(
      `${part}: ${megabytes("plain")} MB, ${megabytes("zipped")} MB with gzip, ${megabytes("brotli")} MB with Brotli`,
    );
  }
  const { address, close } = await serveFolder(site);
  const times = [];
  for (let round = 0; round < 5; ++round) {
    const { page } = await watchedPage();
    const started = performance.now();
    await page.goto(`${address}#q=revenue by month last year`);
    await page.locator(".answer").waitFor();
    times.push(performance.now() - started);
    await page.close();
  }
  close();
  console.log(`first answer: ${(times.toSorted((a, b) => a - b)[2] / 1000).toFixed(2)} s, the median of 5`);
});
