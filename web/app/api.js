// The server's API, as one caller.

/** A number that a double would change, kept as the server wrote it. */
export class Digits {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
  toString() {
    return this.text;
  }
  toJSON() {
    return /** @type {any} */ (JSON).rawJSON?.(this.text) ?? this.text;
  }
}

/** Only lists hold cells. @param {string} text */
function parse(text) {
  /** @this {unknown} @param {string} _key @param {unknown} value @param {{source: string}} [context] */
  function keepDigits(_key, value, context) {
    if (typeof value !== "number" || !Array.isArray(this)) return value;
    if (context) return context.source === String(value) ? value : new Digits(context.source);
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new Error("This browser is too old to show so long a number.");
    return value;
  }
  return JSON.parse(text, keepDigits);
}

export class Problem extends Error {
  /** @param {number} status @param {string} cause */
  constructor(status, cause) {
    super(`${cause.charAt(0).toUpperCase()}${cause.slice(1)}${cause.endsWith(".") ? "" : "."}`);
    this.status = status;
  }
}

/** A site, which has no server, puts its own here.
 * @type {{fetch: (address: string, options: RequestInit) => Promise<Response>}} */
export const transport = { fetch: (address, options) => fetch(address, options) };

export class Api {
  /** @param {string?} token @param {AbortSignal} signal ends every request
   * @param {(status: number) => void} [onReply] is told each status, and 0 where the server cannot be reached */
  constructor(token, signal, onReply = () => {}) {
    this.onReply = onReply;
    this.token = token;
    this.signal = signal;
  }

  /** @param {string} method @param {string} path
   * @param {{body?: object | File, accept?: string, signal?: AbortSignal}} options */
  async send(method, path, { body, accept = "application/json", signal } = {}) {
    const headers = new Headers({ Accept: accept });
    if (this.token) headers.set("Authorization", `Bearer ${this.token}`);
    if (method === "POST")
      headers.set("Content-Type", body instanceof File ? "application/octet-stream" : "application/json");
    const stop = signal ? AbortSignal.any([signal, this.signal]) : this.signal;
    const response = await transport
      .fetch(`v1/${path}`, {
        method,
        headers,
        body: body instanceof File ? body : body && JSON.stringify(body),
        signal: stop,
      })
      .catch((error) => {
        if (stop.aborted) throw error;
        this.onReply(0);
        throw new Problem(0, "the server cannot be reached");
      });
    this.onReply(response.status);
    if (response.ok) return response;
    const said = await response.json().catch(() => ({}));
    throw new Problem(response.status, said.error ?? `the server answered with status ${response.status}`);
  }

  /** @param {string} path @param {AbortSignal} [signal] */
  async get(path, signal) {
    return parse(await (await this.send("GET", path, { signal })).text());
  }

  /** @param {string} path @param {object} [body] */
  async post(path, body) {
    return parse(await (await this.send("POST", path, { body })).text());
  }

  /** Server-sent events, which EventSource cannot ask for with a token.
   * @param {string} path @param {{body?: object, signal?: AbortSignal}} options
   * @returns {AsyncGenerator<{name: string, data: any}>} */
  async *events(path, options) {
    const response = await this.send(options.body ? "POST" : "GET", path, { ...options, accept: "text/event-stream" });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let [unread, name] = ["", ""];
    for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
      const lines = (unread + chunk.value).split("\n");
      unread = lines.pop() ?? "";
      for (const line of lines) {
        if (line.startsWith("event:")) name = line.slice(6).trim();
        if (!line.startsWith("data:")) continue;
        const data = parse(line.slice(5));
        if (name === "error") throw new Problem(500, data.error);
        yield { name, data };
      }
    }
  }
}
