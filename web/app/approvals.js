// Queries that wait for a person's yes: as their asker sees one, and as an approver sees them all.
import { button, element } from "./elements.js";
import { alarm, badge, callerText, code, section, watch, when } from "./parts.js";

/**
 * @typedef {import("./types.js").Approval} Approval
 * @typedef {import("./types.js").Visit} Visit
 */

/** @type {Record<string, string>} */
const tones = { pending: "other", approved: "pass", used: "pass", denied: "wrong" };

/** @param {Visit} visit @param {Approval} approval @param {() => void} onDecided */
function decision({ api }, { id }, onDecided) {
  const decide = (/** @type {boolean} */ approve) =>
    api.post(`approvals/${id}`, { approve }).then(onDecided, (error) => made.append(alarm(error)));
  const made = element(
    "div",
    "row",
    button("primary", "Approve", () => decide(true)),
    button("choice", "Deny", () => decide(false)),
  );
  return made;
}

/** @param {Visit} visit @param {Approval} approval @param {() => void} goOn is called once, after a yes or a no */
export function waitingView(visit, approval, goOn) {
  const done = new AbortController();
  function decided() {
    if (!done.signal.aborted) goOn();
    done.abort();
  }
  async function look() {
    const { state } = await visit.api.get(`approvals/${approval.id}`);
    if (state !== "pending") decided();
  }
  watch(look, AbortSignal.any([visit.signal, done.signal]));
  return element(
    "div",
    "opened",
    code(approval.sql),
    approval.can_decide
      ? decision(visit, approval, decided)
      : element("p", "lead", "An approver has been asked. The answer will appear here once they decide."),
  );
}

/** @param {Visit} visit @param {Approval} approval @param {() => void} onDecided */
function card(visit, approval, onDecided) {
  const { name, question, state, decided_by } = approval;
  const standing = badge(
    tones[state] ?? "blind",
    decided_by ? `${state === "used" ? "approved" : state} by ${decided_by}` : state,
  );
  return element(
    "article",
    "panel",
    element("header", "", element("h2", "", question || "A query"), standing),
    element("p", "small", [name, callerText(approval), when(approval.time)].filter(Boolean).join(" · ")),
    code(approval.sql),
    approval.can_decide && decision(visit, approval, onDecided),
  );
}

/** It keeps itself current. @param {Visit} visit @param {(waiting: number) => void} onCount */
export function approvalsView(visit, onCount) {
  const cards = element("div", "stack");
  let drawn = "";
  async function look() {
    /** @type {{approvals: Approval[]}} */
    const { approvals } = await visit.api.get("approvals");
    // Drawing again would take the focus from under a keyboard.
    if (drawn === (drawn = JSON.stringify(approvals))) return;
    const [open, closed] = [true, false].map((wanted) => approvals.filter(({ can_decide }) => can_decide === wanted));
    onCount(open.length);
    cards.replaceChildren(...[...open, ...closed].map((approval) => card(visit, approval, look)));
    if (approvals.length === 0)
      cards.append(section("Nothing is waiting", "Questions that read guarded data appear here."));
  }
  look().catch((error) => cards.replaceChildren(alarm(error)));
  watch(look, visit.signal);
  const lead = element("p", "lead", "A yes lets that caller run that query once. These are of the last 24 hours.");
  return element("div", "stack", element("div", "", element("h1", "", "Approvals"), lead), cards);
}
