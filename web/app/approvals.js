// Queries that wait for a person's yes: as their asker sees one, and as an approver sees them all.
//
// A click must decide the request that was under the pointer. So while the view is open no card moves: a decided one
// keeps its place and its height, and a new one goes last.
import { button, element } from "./elements.js";
import { alarm, badge, callerText, code, section, switches, view, watch, when } from "./parts.js";

/**
 * @typedef {import("./types.js").Approval} Approval
 * @typedef {import("./types.js").Visit} Visit
 */

const settleMs = 500;

/** @param {Approval} approval */
function standing({ state, decided_by, expires }) {
  if (state === "denied") return badge("wrong", `denied by ${decided_by}, until ${when(expires)}`);
  if (state === "approved" || state === "used")
    return badge("pass", `approved by ${decided_by}${state === "used" ? ", and used" : ""}`);
  return badge(state === "pending" ? "other" : "blind", state === "pending" ? "waiting" : "lapsed");
}

/** The state and the buttons of one request, which `show` renews in their place.
 * @param {Visit} visit @param {(approval: Approval) => void} onChange */
function decision({ api }, onChange) {
  const place = element("div", "row decision");
  let [shown, shownAt] = ["", 0];

  /** @param {Approval} approval */
  function show(approval) {
    if (shown === approval.state) return;
    [shown, shownAt] = [approval.state, shown ? performance.now() : -settleMs];
    const path = `approvals/${approval.id}`;
    const act = (
      /** @type {string} */ look,
      /** @type {string} */ label,
      /** @type {() => Promise<Approval>} */ send,
    ) =>
      button(look, label, async (event) => {
        if (event.detail > 1 || place.inert || performance.now() - shownAt < settleMs) return;
        place.inert = true;
        await send().then(
          (changed) => (show(changed), onChange(changed)),
          (error) => place.append(alarm(error)),
        );
        place.inert = false;
      });
    const decide = (/** @type {boolean} */ approve) => () => api.post(path, { approve });
    const reverse = async () => (await api.send("DELETE", path)).json();
    place.replaceChildren(
      approval.can_decide
        ? element("div", "row", act("primary", "Approve", decide(true)), act("choice", "Deny", decide(false)))
        : standing(approval),
      approval.can_reverse ? act("quiet", "Reverse", reverse) : "",
    );
  }
  return { place, show };
}

/** @param {Visit} visit its signal ends the waiting @param {Approval} first
 * @param {() => void} goOn is called once, after a yes, while the rows can be seen */
export function waitingView(visit, first, goOn) {
  const sentence = element("p", "sentence");
  const buttons = decision(visit, show);
  let hasGoneOn = false;

  /** @param {Approval} approval */
  function show(approval) {
    if (visit.signal.aborted || hasGoneOn) return;
    buttons.show(approval);
    sentence.textContent =
      approval.state === "denied"
        ? `Denied by ${approval.decided_by}. That holds until ${when(approval.expires)}, unless an approver reverses it.`
        : approval.state === "pending"
          ? "This reads guarded data, so a person must approve it first. The answer will appear here."
          : approval.state === "approved"
            ? "Approved."
            : "This approval has been used or has lapsed. Ask again for a new one.";
    hasGoneOn = approval.state === "approved" && sentence.isConnected;
    if (hasGoneOn) goOn();
  }
  show(first);
  watch(async () => show(await visit.api.get(`approvals/${first.id}`)), visit.signal, 1);
  return element("div", "answer", badge("other", "Needs approval"), sentence, code(first.sql), buttons.place);
}

/** @param {Visit} visit @param {Approval} approval @param {() => void} onChange */
function card(visit, approval, onChange) {
  const { place, show } = decision(visit, onChange);
  const about = [approval.name, callerText(approval), when(approval.time)].filter(Boolean).join(" · ");
  show(approval);
  return {
    show,
    article: element(
      "article",
      "panel",
      element("h2", "", approval.question || "A query"),
      element("p", "small", about),
      code(approval.sql),
      place,
    ),
  };
}

/** It counts those that wait from now on, and gives the maker of the view.
 * @param {Visit} visit @param {(waiting: number) => void} onCount */
export function approvalsView(visit, onCount) {
  const list = element("div", "stack");
  /** @type {Map<string, ReturnType<typeof card>>} */
  const cards = new Map();
  let showsDecided = false;

  async function look() {
    /** @type {{approvals: Approval[]}} */
    const { approvals } = await visit.api.get("approvals");
    onCount(approvals.filter(({ can_decide }) => can_decide).length);
    for (const approval of showsDecided ? approvals : approvals.toReversed()) {
      cards.get(approval.id)?.show(approval);
      if (cards.has(approval.id) || (approval.state === "pending") === showsDecided) continue;
      if (cards.size === 0) list.replaceChildren();
      const made = card(visit, approval, look);
      cards.set(approval.id, made);
      list.append(made.article);
    }
  }

  /** @param {boolean} decided */
  function open(decided) {
    showsDecided = decided;
    cards.clear();
    list.replaceChildren(
      decided
        ? section("Nothing has been decided")
        : section("Nothing is waiting", "Questions that read guarded data appear here."),
    );
    return look().catch((error) => list.replaceChildren(alarm(error)));
  }
  open(false);
  watch(look, visit.signal);
  return async () => {
    await open(false);
    const lead = "A yes lets that caller run that query once. These are of the last 24 hours.";
    return view(
      "Approvals",
      lead,
      switches(["Waiting", "Decided"], (index) => open(index === 1), true),
      list,
    );
  };
}
