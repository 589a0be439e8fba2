// A site's engine, which runs in a worker: web/site/worker.js.

/** Starts it. The function that it gives takes a route of src/browser/requests.cpp, with the body as JSON text.
 * @returns {(route: string, body: string, caller?: object) => Promise<{status: number, text: string}>} */
export function startEngine() {
  // A report admits a script's address only through a policy.
  const policy = /** @type {any} */ (globalThis).trustedTypes?.createPolicy("engine", {
    createScriptURL: () => "worker.js",
  });
  const worker = new Worker(policy?.createScriptURL("") ?? "worker.js", { type: "module" });
  /** @type {((reply: {status: number, text: string}) => void)[]} */
  const waiting = [];
  /** @type {{status: number, text: string}?} */
  let broken = null;
  worker.addEventListener("message", ({ data }) => waiting.shift()?.(data));
  worker.addEventListener("error", () => {
    broken = { status: 500, text: JSON.stringify({ error: "the engine could not be loaded" }) };
    for (const settle of waiting.splice(0)) settle(broken);
  });
  return (route, body, caller) =>
    new Promise((settle) => {
      if (broken) return settle(broken);
      waiting.push(settle);
      worker.postMessage(
        `{"route": ${JSON.stringify(route)}, "caller": ${JSON.stringify(caller ?? null)}, "body": ${body}}`,
      );
    });
}
