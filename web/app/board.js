// What a person keeps: pinned answers, which are asked again, and the list of all that they have asked.
import { linkTo } from "./actions.js";
import { briefView } from "./answer.js";
import { button, element } from "./elements.js";
import { alarm, having, section, view, watch, when } from "./parts.js";

/**
 * @typedef {import("./types.js").Turn} Turn
 * @typedef {import("./types.js").Visit} Visit
 */

const refreshSeconds = 300;

/** @param {Visit} visit @param {Turn} turn */
function card(visit, turn) {
  const [place, stamp] = [element("div", "", element("p", "lead", "Working…")), element("p", "small")];
  const unpin = () =>
    visit.api.post("history", { change: "unpin", ids: [turn.id] }).then(
      () => article.remove(),
      (error) => place.append(alarm(error)),
    );
  const heading = element("h2", "", having(element("a", "link", turn.title), { href: linkTo(turn.question) }));
  /** @type {HTMLElement} */
  const article = element(
    "article",
    "panel",
    element("header", "", heading, button("quiet", "Unpin", unpin)),
    place,
    stamp,
  );
  async function refresh() {
    try {
      place.replaceChildren(briefView(visit, await visit.api.post("ask", { again: turn.id })));
      stamp.textContent = `As of ${when(new Date().toISOString())}`;
    } catch (error) {
      place.replaceChildren(alarm(error));
      stamp.textContent = "";
    }
  }
  return { article, refresh };
}

/** @param {Visit} visit @param {AbortSignal} open */
export async function boardView(visit, open) {
  /** @type {{turns: Turn[]}} */
  const { turns } = await visit.api.get("history");
  const cards = turns.filter(({ pinned }) => pinned).map((turn) => card(visit, turn));
  const lead = "Your pinned questions, asked again every five minutes. Only you see them.";
  if (cards.length === 0) return view("Board", lead, section("Nothing is pinned", "Press Pin under an answer."));
  async function refresh() {
    for (const one of cards) if (!open.aborted && one.article.parentNode) await one.refresh();
  }
  const made = view(
    "Board",
    lead,
    element("div", "row", button("quiet", "Refresh", refresh)),
    element("div", "columns", ...cards.map(({ article }) => article)),
  );
  refresh();
  watch(refresh, open, refreshSeconds);
  return made;
}

/** @param {Visit} visit */
export async function historyView({ api }) {
  /** @type {{turns: Turn[]}} */
  const { turns } = await api.get("history");
  const line = (/** @type {Turn} */ { id, title, question, time, pinned }) => {
    const forget = () =>
      api.post("history", { change: "forget", ids: [id] }).then(
        () => made.remove(),
        (error) => made.append(alarm(error)),
      );
    const words = element(
      "div",
      "",
      having(element("a", "link", title), { href: linkTo(question) }),
      element("p", "small", when(time)),
    );
    /** @type {HTMLElement} */
    const made = element(
      "div",
      "row past",
      words,
      pinned ? element("span", "small", "pinned") : button("quiet", "Forget", forget),
    );
    return made;
  };
  const lead = "What you have asked, the latest first. Pick one to ask it again.";
  return view(
    "History",
    lead,
    turns.length > 0 ? element("div", "panel", ...turns.toReversed().map(line)) : section("Nothing yet"),
  );
}
