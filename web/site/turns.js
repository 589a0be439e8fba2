// One caller's history and pins, in this browser's storage.

/** @typedef {{id: number, time: string, pinned: boolean, cleared: boolean, question: string}} Turn */

const mostTurns = 200;
/** Where the browser denies storage, they last as long as the page. @type {Map<string, Turn[]>} */
const unstored = new Map();

export class Turns {
  /** @param {string} key */
  constructor(key) {
    this.key = key;
  }

  /** @returns {Turn[]} */
  all() {
    try {
      return unstored.get(this.key) ?? JSON.parse(localStorage.getItem(this.key) ?? "[]");
    } catch {
      return [];
    }
  }

  /** @param {Turn[]} turns */
  #save(turns) {
    const kept = turns.filter(({ pinned }, at) => pinned || at >= turns.length - mostTurns);
    try {
      localStorage.setItem(this.key, JSON.stringify(kept));
    } catch {
      unstored.set(this.key, kept);
    }
    return kept;
  }

  /** Gives its id. @param {{question: string}} content @param {number?} replaces a turn, unless that is pinned */
  keep(content, replaces) {
    const turns = this.all();
    const at = turns.findIndex(({ id, pinned }) => id === replaces && !pinned);
    const id = turns[at]?.id ?? Math.max(Date.now(), ...turns.map((turn) => turn.id + 1));
    turns[at < 0 ? turns.length : at] = {
      ...content,
      id,
      time: new Date().toISOString(),
      pinned: false,
      cleared: false,
    };
    this.#save(turns);
    return id;
  }

  /** @param {string | undefined} change @param {number[]} ids */
  changed(change, ids) {
    if (!change) return this.all();
    if (change === "forget") return this.#save(this.all().filter(({ id }) => !ids.includes(id)));
    const made = change.endsWith("pin") ? { pinned: change === "pin" } : { cleared: change === "clear" };
    return this.#save(this.all().map((turn) => (ids.includes(turn.id) ? { ...turn, ...made } : turn)));
  }
}
