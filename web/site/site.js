// Stands in for the server: the page's requests go to the engine's worker, and its history stays in this browser.
import { transport } from "./api.js";
import { startEngine } from "./engine.js";
import { Turns } from "./turns.js";

/** @typedef {{status: number, text: string}} Reply */

/** @type {(value: object, status?: number) => Reply} */
const reply = (value, status = 200) => ({ status, text: JSON.stringify(value) });
/** The page asks who it is every few seconds, and a long query must not look like a lost server.
 * @type {Map<string, Promise<Reply>>} */
const callers = new Map();
/** @type {ReturnType<typeof startEngine>} */
let engine;

/** An answer's text is passed on unparsed, since JSON.parse would round a long number.
 * @param {any} body @param {string} text of the body @param {object | undefined} caller @param {Turns} turns */
async function ask(body, text, caller, turns) {
  const earlier = turns.all().find(({ id }) => id === body.again);
  if (body.again && !earlier) return reply({ error: "there is no such turn" }, 404);
  const given = await engine("ask", earlier ? JSON.stringify({ question: earlier.question }) : text, caller);
  if (given.status !== 200) return given;
  const turn = earlier?.id ?? turns.keep(JSON.parse(given.text).kept, body.replaces);
  return { status: 200, text: `{"turn": ${turn}, ${given.text.slice(1)}` };
}

/** @param {string} address @param {RequestInit} options @returns {Promise<Reply>} */
async function route(address, options) {
  if (location.protocol === "file:") return reply({ error: "a site must be opened from a web server" }, 500);
  engine ??= startEngine();
  const [path, query] = address.slice("v1/".length).split("?");
  const text = String(options.body ?? JSON.stringify(Object.fromEntries(new URLSearchParams(query))));
  const body = JSON.parse(text);
  const headers = new Headers(options.headers);
  const token = headers.get("Authorization")?.slice("Bearer ".length) ?? "";
  if (token && !token.startsWith("%7B")) return reply({ error: "a site takes no token" }, 401);
  const caller = token ? JSON.parse(decodeURIComponent(token)) : undefined;
  const turns = new Turns(`martlet ${location.pathname} ${token}`);
  if (path === "demo/token") return reply({ token: encodeURIComponent(text) });
  if (path === "history") return reply({ turns: turns.changed(body.change, body.ids) });
  if (path === "ask") {
    const answer = await ask(body, text, caller, turns);
    const streams = answer.status === 200 && headers.get("Accept") === "text/event-stream";
    return streams ? { ...answer, text: `event: answer\ndata: ${answer.text}\n\n` } : answer;
  }
  // The engine takes one request at a time, and a question that came with the link goes before these.
  if (["suggestions", "freshness"].includes(path) || address === "v1/complete")
    await new Promise((resume) => setTimeout(resume, 300));
  if (path !== "me") return engine(path, text, caller);
  const me = callers.get(token) ?? engine(path, text, caller);
  callers.set(token, me);
  const given = await me;
  return token && given.status === 400 ? { ...given, status: 401 } : given;
}

transport.fetch = (address, options) =>
  new Promise((resolve, reject) => {
    options.signal?.addEventListener("abort", () => reject(options.signal?.reason));
    route(address, options).then(({ status, text }) => resolve(new Response(text, { status })), reject);
  });
await import("./main.js");
