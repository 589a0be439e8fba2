// One question of the conversation, from its asking to its answer, and after a reload.
import { actionsView } from "./actions.js";
import { answerView, keptView } from "./answer.js";
import { waitingView } from "./approvals.js";
import { button, element } from "./elements.js";
import { alarm } from "./parts.js";

/**
 * @typedef {import("./types.js").Answer} Answer
 * @typedef {{ask: (words: string, body: object) => void, onAnswer: (message: string) => void}} Talk
 */

/** @type {Record<string, string>} */
const progress = {
  hand_over: "Asking the model…",
  model: "The model is working…",
  search: "Reading the documents…",
  database: "Checking the answer…",
};

export class TurnView {
  /** @type {number?} */
  id = null;
  /** @type {object?} */
  conversation = null;
  outcome = "";
  #pinned = false;
  #place = element("div", "", element("p", "lead", "Waiting for the answer before…"));
  #life = new AbortController();
  #showing = new AbortController(); // ends with what is in #place

  /** @param {import("./types.js").Visit} visit @param {string} typed @param {Talk} talk */
  constructor(visit, typed, talk) {
    this.visit = visit;
    this.talk = talk;
    this.heading = element("h2", "asked", typed);
    this.article = element("article", "panel", this.heading, this.#place);
  }

  /** It then asks for nothing more, so it cannot spend a yes. */
  remove() {
    this.#life.abort();
    this.article.remove();
  }

  #renew() {
    this.#showing.abort();
    this.#showing = new AbortController();
    return AbortSignal.any([this.visit.signal, this.#life.signal, this.#showing.signal]);
  }

  /** @param {object} body @param {boolean} [quietly] */
  async ask(body, quietly = false) {
    const signal = this.#renew();
    const doing = element("span", "lead", "Working…");
    const stop = new AbortController();
    this.#place.replaceChildren(
      element(
        "p",
        "row",
        doing,
        button("quiet", "Stop", () => stop.abort()),
      ),
    );
    try {
      const whole = "again" in body ? body : { ...body, keep: true, replaces: this.id };
      for await (const { name, data } of this.visit.api.events("ask", {
        body: whole,
        signal: AbortSignal.any([signal, stop.signal]),
      })) {
        if (name !== "answer") doing.textContent = progress[data.step] ?? doing.textContent;
        if (name === "answer") this.#show(data, signal);
        if (name === "answer") return quietly ? undefined : this.talk.onAnswer(data.message);
      }
      throw new Error("The connection ended before the answer came.");
    } catch (error) {
      if (signal.aborted) return;
      const again = button("quiet", "Try again", () => this.ask(body));
      this.#place.replaceChildren(
        element("div", "row", stop.signal.aborted ? element("p", "lead", "Stopped.") : alarm(error), again),
      );
    }
  }

  /** @param {string} title */
  #entitle(title) {
    const typed = this.heading.firstChild?.textContent ?? "";
    this.heading.replaceChildren(typed, title && title !== typed ? element("span", "small", `Taken as: ${title}`) : "");
  }

  /** @param {import("./types.js").Approval} approval @param {AbortSignal} signal */
  #waiting(approval, signal) {
    return waitingView({ ...this.visit, signal }, approval, () => this.ask({ approval: approval.id }));
  }

  /** @param {Answer} answer @param {AbortSignal} signal */
  #show(answer, signal) {
    const { approval, conversation } = answer;
    this.#pinned &&= this.id === answer.turn;
    [this.id, this.conversation, this.outcome] = [answer.turn, conversation, answer.outcome];
    this.#entitle(answer.view.title);
    if (approval && ["pending", "denied"].includes(approval.state))
      return this.#place.replaceChildren(this.#waiting(approval, signal));
    const ways = {
      reply: (/** @type {string} */ question) => this.talk.ask(question, { question, conversation }),
      drill: (/** @type {string} */ words, /** @type {string} */ form) => this.talk.ask(words, { form }),
      change: (/** @type {object} */ body) => this.ask({ ...body, conversation }),
    };
    const onPin = (/** @type {boolean} */ pinned) => (this.#pinned = pinned);
    this.#place.replaceChildren(
      answerView(this.visit, answer, ways, actionsView(this.visit, answer, this.#pinned, onPin)),
    );
  }

  /** Rows are never kept, so an answer is asked for again. @param {import("./types.js").Turn} kept
   * @param {boolean} atOnce */
  async restore(kept, atOnce) {
    const { conversation, question } = kept;
    [this.id, this.conversation, this.outcome, this.#pinned] = [kept.id, conversation, kept.outcome, kept.pinned];
    this.#entitle(kept.title);
    const offer = (/** @type {string} */ text, /** @type {string} */ label, /** @type {object} */ body) =>
      this.#place.replaceChildren(
        element(
          "p",
          "row",
          text && element("span", "lead", text),
          button("quiet", label, () => this.ask(body, true)),
        ),
      );
    if (kept.approval) {
      const approval = await this.visit.api.get(`approvals/${kept.approval}`).catch(() => null);
      if (approval && !["used", "expired"].includes(approval.state))
        return this.#place.replaceChildren(this.#waiting(approval, this.#renew()));
      return offer("Its approval has been used or has lapsed.", "Ask again", { question });
    }
    if (!kept.has_rows)
      return this.#place.replaceChildren(
        keptView(kept, (reply) => this.talk.ask(reply, { question: reply, conversation })),
      );
    return atOnce ? this.ask({ again: kept.id }, true) : offer("", "Show the answer", { again: kept.id });
  }
}
