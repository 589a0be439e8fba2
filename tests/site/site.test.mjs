// Sites, from a static server, in a real browser. `make test-site` builds their WebAssembly and runs this.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { visit } from "../page/visit.mjs";
import { folder, martlet, write } from "../support/browser.mjs";
import { serveFolder } from "../support/static_server.mjs";

const lines = (path) =>
  readFileSync(join(folder, path), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const failure = (...call) => {
  try {
    return `it gave ${martlet(...call)}`;
  } catch (error) {
    return error.stderr;
  }
};

async function open(site, path = "") {
  const { address, close } = await serveFolder(join(folder, site));
  test.after(close);
  const visitor = await visit(address + path);
  const checkQuiet = () => {
    assert.deepEqual(visitor.complaints, []);
    assert.deepEqual(
      [...visitor.requests].filter((url) => !url.startsWith(address)),
      [],
    );
  };
  return { ...visitor, checkQuiet };
}

async function rerun(site) {
  const { page, press, checkQuiet } = await open(site, "report.html");
  await press("Re-run it here");
  await page.getByText(/have the stored verdict|It stopped/).waitFor({ timeout: 300_000 });
  const rows = await page
    .locator(".rerun tbody tr")
    .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
  checkQuiet();
  await page.close();
  return rows;
}

for (const [name, suites] of Object.entries({
  shop: ["suite"],
  ledger: ["suite"],
  saas: ["suite"],
  cafes: ["policy-suite", "suite"],
})) {
  test(`the re-run gives the native verdict on every case of ${name}`, async () => {
    martlet("example", name, "--out", name);
    for (const suite of suites) {
      const file = `${name}/${suite}.jsonl`;
      martlet("eval", file, "--mart", name, "--engine", "rules", "--out", `runs/${name}-${suite}`);
      const native = lines(`runs/${name}-${suite}/results.jsonl`).map(({ id, verdict }) => [id, verdict, verdict]);
      assert.match(martlet("site", "--mart", name, "--suite", file, "-o", `${name}-site`), /This is an example/);
      const snake = (words) => words.toLowerCase().replaceAll(" ", "_");
      assert.deepEqual(
        (await rerun(`${name}-site`)).map(([id, , stored, here]) => [id, snake(stored), snake(here)]),
        native,
      );
    }
  });
}

test("an example's site has the picker, the catalogue, follow-ups and history", async () => {
  const { page, ask, last, sees, press, open: view, checkAccess, checkQuiet } = await open("cafes-site");
  const native = (tenant) =>
    JSON.parse(martlet("ask", "--mart", "cafes", "--tenant", tenant, "--json", "sales last month")).message;
  for (const tenant of ["3", "8"]) {
    await page.locator("select[name=Tenant]").selectOption(tenant);
    await page.getByRole("heading", { name: "Try" }).waitFor();
    await ask("sales last month");
    await sees(native(tenant));
  }
  await ask("by channel");
  assert.match(await last.textContent(), /takeaway/);
  await press("Pin");
  await checkAccess("site");
  await page.reload();
  await sees(native("8"));
  await view("Board");
  await sees("takeaway");
  await view("Catalogue");
  await sees("Food and drink sold");
  checkQuiet();
});

test("a tenant's site holds nothing of another's, and nothing that its role may not see", async () => {
  write("staff.csv", [
    "id,org,name,team,pay,email,phone,token,hired",
    "1,acme,Ann Lee,Rockets,SECRET1,SECRET2,SECRET3,SECRET4,2025-01-02",
    "2,acme,Zoë Müller,Rockets,SECRET1,SECRET2,SECRET3,SECRET4,2025-03-04",
    "3,SECRETORG,SECRET5,SECRET6,SECRET1,SECRET2,SECRET3,SECRET4,2025-05-06",
  ]);
  write("docs.yaml", [
    "martlet: 1",
    "name: staff",
    "source: staff.csv  # SECRET",
    "tables:",
    "  staff:",
    "    key: id",
    "    label: name",
    "    tenant: org",
    `    filter: "name NOT IN ('SECRET5')"`,
    "    columns:",
    "      team: {values: {Rockets: [], SECRET6: [SECRET7]}}",
    "      pay: {description: SECRET8, values: [SECRET1], null_label: SECRET}",
    "      hired: {date_of: {team: SECRET6}}",
    "      token: {hidden: true}",
    "      name: {has_totals: true}",
    "  board: {from: staff, tenant: org, filter: \"name <> 'SECRET5'\", label: \"name || 'SECRET'\"}",
    "metrics: {rich: {table: staff, sql: count(*), where: \"pay = 'SECRET1'\"}}",
    "segments: {poor: {table: staff, where: \"pay <> 'SECRET1'\"}}",
    "verified: [{question: Who is in SECRET6?, sql: \"SELECT name FROM staff WHERE team = 'SECRET6'\"}]",
    "roles:",
    "  clerk: {deny: [staff.pay, board], mask: [staff.email], approve: [staff.phone]}",
    "  SECRET9: {rows: {staff: \"name = 'SECRET5'\"}}",
  ]);
  const count = { sql: "SELECT count(*) FROM staff WHERE org = 'acme'" };
  write("staff.jsonl", [
    JSON.stringify({ id: "ours", question: "How many staff?", role: "clerk", tenant: "acme", expect: count }),
    JSON.stringify({ id: "anyone", question: "List the staff", expect: { rows: [["SECRET5"]] } }),
    JSON.stringify({ id: "hr", question: "SECRET", role: "clerk", tenant: "acme", mart: "hr.yaml", expect: count }),
    JSON.stringify({ id: "SECRET", question: "Is SECRET5 here?", role: "clerk", tenant: "SECRETORG", expect: count }),
  ]);
  const caller = ["--mart", "docs.yaml", "--role", "clerk"];
  assert.match(failure("site", ...caller, "-o", "acme"), /tenant/);
  const said = martlet("site", ...caller, "--tenant", "acme", "--suite", "staff.jsonl", "-o", "acme");
  assert.match(said, /staff: 2 rows, without pay, email, phone and token/);
  for (const file of readdirSync(join(folder, "acme")).filter((name) => !name.startsWith("duckdb."))) {
    const bytes = readFileSync(join(folder, "acme", file));
    assert.ok(!bytes.includes("SECRET") && !bytes.includes(folder), file);
  }
  write("dump.yaml", ["{martlet: 1, source: acme/data.duckdb, tables: {staff: {}}}"]);
  const dump = martlet("query", "--mart", "dump.yaml", "--format", "csv", "SELECT * FROM staff");
  assert.match(dump, /Zoë Müller/);
  assert.doesNotMatch(dump, /SECRET|token/);

  assert.deepEqual(
    (await rerun("acme")).map(([id, , stored, here]) => [id, stored === here]),
    [["ours", true]],
  );
  const { ask, last, checkQuiet } = await open("acme");
  await ask("when was zoe muller hired");
  assert.match(await last.textContent(), /2025/);
  await ask("list the pay of staff");
  assert.match(await last.textContent(), /Not yours to see/);
  checkQuiet();

  martlet("site", ...caller, "--tenant", "SECRETORG", "-o", "acme");
  assert.ok(!existsSync(join(folder, "acme/report.html")));
});

test("a cafe's own site gives the answers that the whole mart does", async () => {
  const caller = ["--mart", "cafes", "--role", "server", "--tenant", "3", "--attr", "employee=35"];
  martlet("site", ...caller, "-o", "server");
  const { ask, sees } = await open("server");
  for (const question of ["number of orders on 8 March 2026", "top dish by servings last month"]) {
    await ask(question);
    await sees(JSON.parse(martlet("ask", ...caller, "--json", question)).message);
  }
});

test("the cases of a caller who sees every tenant stay out of one tenant's site", () => {
  const caller = ["--mart", "saas", "--role", "customer_admin", "--tenant", "2"];
  martlet("site", ...caller, "--suite", "saas/suite.jsonl", "-o", "account");
  const own = lines("saas/suite.jsonl").filter(({ tenant }) => tenant === "2");
  assert.deepEqual(
    lines("account/site.json")[0].cases.map(({ id }) => id),
    own.map(({ id }) => id),
  );
});

test("a site keeps hidden operands, an ENUM's order and wide decimals", () => {
  write("deals.csv", ["id,org,stage", "1,a,won", "2,a,lead", "3,a,closed", "4,b,secret"]);
  const stage = "CAST(stage AS ENUM('lead', 'secret', 'won', 'closed')) AS stage";
  write("deals.yaml", [
    "{martlet: 1, source: deals.csv, tables: {typed: {tenant: org, sql: ",
    `  "SELECT id, org, ${stage}, CAST(-12345678.5 AS DECIMAL(38, 30)) AS wide FROM deals"}},`,
    "  metrics: {n: {table: typed, sql: count(*), hidden: true}, twice: {formula: n * 2}}}",
  ]);
  martlet("site", "--mart", "deals.yaml", "--tenant", "a", "-o", "deals");
  write("deals/mart.yaml", [JSON.stringify(lines("deals/site.json")[0].mart)]);
  assert.match(martlet("ask", "--mart", "deals", "twice"), /\b6\b/);
  const sql = "SELECT min(stage), max(stage), min(wide) FROM typed";
  assert.match(martlet("query", "--mart", "deals", "--format", "csv", sql), /lead,closed,-12345678\.5/);
  assert.doesNotMatch(readFileSync(join(folder, "deals/site.json"), "utf8"), /secret/);
});

test("it refuses a folder of other files, a tenant with no rows, and data past the limit", () => {
  write("site.json", ["{}"]);
  assert.match(failure("site", "--mart", "shop", "-o", "."), /holds other files/);
  assert.match(failure("site", "--mart", "shop", "-o", ""), /needs a name/);
  assert.match(failure("site", "--mart", "deals.yaml", "--tenant", "c", "-o", "deals"), /has no rows/);
  assert.match(failure("site", "--mart", "shop", "-o", "cafes"), /holds other files/);
  martlet("example", "shop", "--out", "large", "--size", "60000");
  assert.match(failure("site", "--mart", "large", "--max-mb", "1", "-o", "none"), /over 1 MB/);
  assert.ok(!existsSync(join(folder, "none")));
});
