// A site's engine: Martlet's core and DuckDB, both as WebAssembly. It answers each message with one, in order.
import { Database } from "./database.js";
import { offset } from "./zones.js";

/** `make site` builds these. @param {"core" | "duckdb"} name */
const built = (name) => import(`./${name}.js`);

/** @param {string} name */
async function bytes(name) {
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`the site lacks ${name}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function startDuckdb() {
  const { createDuckDB, VoidLogger, BROWSER_RUNTIME } = await built("duckdb");
  const bundle = { mainModule: new URL("duckdb.wasm", location.href).href, mainWorker: "" };
  const duckdb = await createDuckDB({ mvp: bundle, eh: bundle }, new VoidLogger(), BROWSER_RUNTIME);
  await duckdb.instantiate();
  return duckdb;
}

/** As src/platform/host.cpp folds it. @param {string} text */
const fold = (text) =>
  text
    .normalize("NFKD")
    .toUpperCase()
    .toLowerCase()
    .replaceAll("ς", "σ")
    .replace(/\p{M}/gu, "")
    .normalize("NFC")
    .replace(/\p{Zs}/gu, " ")
    .replace(/[‘’ʼˈ]/gu, "'")
    .replace(/[\p{Pd}−]/gu, "-");

async function start() {
  const names = ["noun", "verb", "adj", "adv"].flatMap((part) => [`index.${part}`, `data.${part}`]);
  const [duckdb, core, contents, data, ...dictionary] = await Promise.all([
    startDuckdb(),
    built("core").then((module) => module.default()),
    bytes("site.json").then((json) => new TextDecoder().decode(json)),
    bytes("data.duckdb"),
    ...names.map((name) => bytes(`${name}.txt`)),
  ]);
  const database = new Database(duckdb, data, JSON.parse(contents).source.schema.tables);
  /** What src/browser/script.h asks. @type {Record<string, (request: any) => unknown>} */
  const services = {
    run: (request) => database.run(request),
    offset: ({ zone, ms }) => offset(zone, ms),
    fold,
    dictionary(name) {
      const file = dictionary[names.indexOf(name)];
      const at = core._malloc(file.length) >>> 0;
      core.HEAPU8.set(file, at);
      return { at, size: file.length };
    },
  };
  core.script = (/** @type {string} */ text) => {
    const [what, request] = JSON.parse(text);
    return JSON.stringify(services[what](request));
  };
  function answer(/** @type {string} */ request) {
    const held = core.stringToNewUTF8(request);
    const reply = core.UTF8ToString(core._martlet_request(held));
    core._free(held);
    return { status: Number(reply.slice(0, 3)), text: reply.slice(3) };
  }
  const opened = answer(`{"route": "open", "body": ${contents}}`);
  return opened.status === 200 ? answer : () => opened;
}

const started = start();
addEventListener("message", ({ data }) =>
  started
    .then((answer) => answer(data))
    .then(
      (reply) => postMessage(reply),
      (error) => postMessage({ status: 500, text: JSON.stringify({ error: String(error.message ?? error) }) }),
    ),
);
