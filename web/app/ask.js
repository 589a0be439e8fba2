// The conversation: a question box, and the answers so far above it.
import { choices } from "./answer.js";
import { completer } from "./completer.js";
import { button, element } from "./elements.js";
import { alarm, form, having } from "./parts.js";
import { TurnView } from "./turn.js";

/** @type {Record<string, string>} */
const prompts = { clarify: "Reply, or ask anew", answered: "Ask, or follow up" };
const [mostRestored, mostAskedAgain] = [20, 5];

/** @param {string} day */
const dayText = (day) =>
  day.length === 10 ? new Date(day).toLocaleDateString("en", { dateStyle: "medium", timeZone: "UTC" }) : day;

/** @param {{today: string, is_pinned: boolean, time_zone: string, latest: {of: string, day: string}[]}} freshness */
const freshnessText = ({ today, is_pinned, time_zone, latest }) =>
  [
    is_pinned ? `“Today” is fixed at ${dayText(today)}.` : `Today is ${dayText(today)}, in ${time_zone}.`,
    ...latest.map(({ of, day }) => `The latest ${of} are from ${dayText(day)}.`),
  ].join(" ");

/** @param {import("./types.js").Visit} visit @param {Promise<any>} freshness */
export function askView(visit, freshness) {
  const { me, api } = visit;
  const list = element("div", "turns");
  const news = having(element("p", "unseen"), { role: "status" });
  const { box, field } = completer(api, submit);
  const restart = button("quiet", "Start over", startOver);
  const undo = button("quiet", "Undo start over", undoStartOver);
  const dates = element("p", "small");
  const welcome = element("div", "welcome", element("p", "lead", me.mart.description));
  const title = element("h1", "", `Ask ${me.mart.name}`);
  /** @type {TurnView[]} */
  let turns = [];
  /** @type {number[]} */
  let olderIds = [];
  /** @type {number[]} */
  let clearedIds = [];
  let asking = restore();

  function refresh() {
    welcome.hidden = turns.length > 0;
    title.className = welcome.hidden ? "unseen" : "title";
    restart.hidden = !welcome.hidden;
    undo.hidden = welcome.hidden || clearedIds.length === 0;
    box.placeholder = prompts[turns.at(-1)?.outcome ?? ""] ?? "Ask a question";
  }

  /** @param {string} typed */
  function addTurn(typed) {
    const turn = new TurnView(visit, typed, {
      ask: (words, body) => ask(words, () => body),
      onAnswer(message) {
        news.textContent = message;
        refresh();
        if (turn !== turns.at(-1) || !list.isConnected) return;
        turn.article.scrollIntoView({ block: "start" });
        // The button that asked may be gone. On a phone, focus in the box would raise the keyboard over the answer.
        const next = matchMedia("(pointer: coarse)").matches ? turn.article.querySelector("p") : box;
        next?.focus({ preventScroll: true });
      },
    });
    turns.push(turn);
    list.append(turn.article);
    refresh();
    return turn;
  }

  /** A question waits for the answer before it, which it may follow up.
   * @param {string} typed @param {(before: TurnView | undefined) => object} bodyAfter */
  function ask(typed, bodyAfter) {
    const turn = addTurn(typed);
    turn.article.scrollIntoView({ block: "center" });
    const before = () => turns.slice(0, turns.indexOf(turn)).findLast(({ conversation }) => conversation);
    asking = asking.then(() => turn.ask(bodyAfter(before())));
  }

  function submit() {
    const question = box.value.trim();
    if (question) ask(question, (before) => ({ question, conversation: before?.conversation }));
    box.value = "";
  }

  async function restore() {
    /** @type {{turns: import("./types.js").Turn[]}} */
    const stored = await api.get("history").catch(() => ({ turns: [] }));
    const open = stored.turns.filter(({ cleared }) => !cleared);
    olderIds = open.slice(0, -mostRestored).map(({ id }) => id);
    const typedMeanwhile = turns.splice(0);
    const restored = open.slice(-mostRestored).map((kept) => ({ kept, turn: addTurn(kept.typed) }));
    turns.push(...typedMeanwhile);
    list.append(...typedMeanwhile.map(({ article }) => article));
    await Promise.all(restored.map(({ kept, turn }, at) => turn.restore(kept, at >= restored.length - mostAskedAgain)));
    refresh();
    if (list.isConnected) turns.at(-1)?.article.scrollIntoView({ block: "start" });
  }

  /** @param {string} change */
  const record = (change) =>
    api.post("history", { change, ids: clearedIds }).catch((error) => news.after(alarm(error)));

  function startOver() {
    clearedIds = [...olderIds, ...turns.flatMap(({ id }) => id ?? [])];
    for (const turn of turns) turn.remove();
    [turns, olderIds] = [[], []];
    asking = record("clear");
    refresh();
    box.focus();
  }

  function undoStartOver() {
    undo.hidden = true;
    asking = asking.then(() => record("restore")).then(restore);
    box.focus();
  }

  if (me.turned_away) welcome.append(alarm(me.turned_away));
  freshness.then(
    (found) => (dates.textContent = freshnessText(found)),
    () => {},
  );
  api.get("suggestions").then(
    (/** @type {{questions: string[]}} */ { questions }) => {
      if (questions.length > 0)
        welcome.append(
          element("h2", "kicker", "Try"),
          choices(questions, (question) => ask(question, () => ({ question }))),
        );
    },
    () => {}, // the box works without them
  );
  refresh();
  const bar = element(
    "div",
    "asking",
    form("box", submit, field, element("button", "primary", "Ask")),
    element("div", "row past", dates, restart, undo),
  );
  return {
    view: element("div", "conversation", title, welcome, list, bar, news),
    /** @param {string?} question of a link */
    onShown(question) {
      if (question) ask(question, () => ({ question }));
      else turns.at(-1)?.article.scrollIntoView({ block: "start" });
    },
  };
}
