// The conversation: a question box, and the answers so far above it.
import { answerView, choices } from "./answer.js";
import { waitingView } from "./approvals.js";
import { button, element } from "./elements.js";
import { alarm, having } from "./parts.js";

/** @typedef {import("./types.js").Answer} Answer */

/** @type {Record<string, string>} */
const progress = {
  hand_over: "Asking the model…",
  model: "The model is working…",
  search: "Reading the documents…",
  database: "Checking the answer…",
};

/** @type {Record<string, string>} */
const prompts = { clarify: "Reply, or ask anew", answered: "Ask, or follow up" };

/** @param {import("./types.js").Visit} visit */
export function askView(visit) {
  const { me, api } = visit;
  const turns = element("div", "turns");
  const news = having(element("p", "unseen"), { role: "status" });
  const box = having(element("input", ""), {
    "aria-label": "Your question",
    autocomplete: "off",
    enterkeyhint: "send",
    list: "suggested",
  });
  const suggested = having(element("datalist", ""), { id: "suggested" });
  const restart = button("quiet", "Start over", startOver);
  const form = element("form", "box", box, suggested, element("button", "primary", "Ask"), restart);
  const welcome = element(
    "div",
    "welcome",
    element("h1", "", `Ask ${me.mart.name}`),
    element("p", "lead", me.mart.description),
  );
  /** @type {Answer?} */
  let latest = null;
  let asking = new AbortController();

  function startOver() {
    asking.abort();
    turns.replaceChildren();
    latest = null;
    refresh();
    box.focus();
  }

  function refresh() {
    welcome.hidden = turns.hasChildNodes();
    restart.hidden = !welcome.hidden;
    box.placeholder = prompts[latest?.outcome ?? ""] ?? "Ask a question";
  }

  /** Fills `place` with the answer to `body`. @param {HTMLElement} place @param {object} body
   * @param {AbortController} stop */
  async function answerIn(place, body, stop) {
    const doing = element("span", "lead", "Working…");
    place.replaceChildren(
      element(
        "p",
        "row",
        doing,
        button("quiet", "Stop", () => stop.abort()),
      ),
    );
    try {
      for await (const { name, data } of api.events("ask", { body, signal: stop.signal })) {
        if (name === "answer") return show(place, data);
        doing.textContent = progress[data.step] ?? doing.textContent;
      }
      throw new Error("The connection ended before the answer came.");
    } catch (error) {
      const again = button("quiet", "Try again", () => answerIn(place, body, new AbortController()));
      place.replaceChildren(
        element("div", "row", stop.signal.aborted ? element("p", "lead", "Stopped.") : alarm(error), again),
      );
    }
  }

  /** @param {HTMLElement} place @param {Answer} answer */
  function show(place, answer) {
    const { approval } = answer;
    const goOn = () => answerIn(place, { approval: approval?.id }, new AbortController());
    const waiting = approval?.state === "pending" && waitingView(visit, approval, goOn);
    place.replaceChildren(answerView(answer, (reply) => ask(reply, answer), waiting));
    const turn = place.parentElement;
    if (turn !== turns.lastElementChild) return;
    const asked = turn?.querySelector("h2");
    if (asked && answer.question && asked.firstChild?.textContent !== answer.question) {
      asked.replaceChildren(asked.firstChild ?? "", element("span", "small", `Taken as: ${answer.question}`));
    }
    latest = answer;
    news.textContent = answer.message;
    refresh();
    turn?.scrollIntoView({ block: "start" });
    // The button that asked may be gone. On a phone, focus in the box would raise the keyboard over the answer.
    const next = matchMedia("(pointer: coarse)").matches ? place.querySelector("p") : box;
    if (place.isConnected) next?.focus({ preventScroll: true });
  }

  /** @param {string} question @param {Answer?} after */
  function ask(question, after) {
    asking.abort();
    asking = new AbortController();
    const place = element("div", "");
    turns.append(element("article", "panel", element("h2", "asked", question), place));
    refresh();
    place.scrollIntoView({ block: "center" });
    answerIn(place, { question, conversation: after?.conversation }, asking);
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (box.value.trim()) ask(box.value.trim(), latest);
    box.value = "";
  });
  if (me.turned_away) welcome.append(alarm(me.turned_away));
  api.get("suggestions").then(
    (/** @type {{questions: string[]}} */ { questions }) => {
      suggested.append(...questions.map((question) => new Option(question)));
      if (questions.length > 0)
        welcome.append(
          element("h2", "kicker", "Try"),
          choices(questions, (text) => ask(text, null)),
        );
    },
    () => {}, // the box works without them
  );
  refresh();
  return element("div", "conversation", welcome, turns, form, news);
}
