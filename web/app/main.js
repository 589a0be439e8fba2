// The page's frame: who is asking, and which view is open. A change of caller drops all that the last one saw.
import { Api, Problem } from "./api.js";
import { approvalsView } from "./approvals.js";
import { askView } from "./ask.js";
import { boardView, historyView } from "./board.js";
import { callerView, demoView, signInView } from "./caller.js";
import { catalogueView } from "./catalogue.js";
import { button, element } from "./elements.js";
import { evaluationView } from "./evaluation.js";
import { alarm, badge, having, watch } from "./parts.js";
import { setupView } from "./setup.js";
import { teachView } from "./teach.js";

/** @typedef {import("./types.js").Visit} Visit */

const [nav, corner, lost, main] = ["nav", ".caller", ".lost", "main"].map(
  (selector) => /** @type {HTMLElement} */ (document.querySelector(selector)),
);
// The server lets only the origins of --allow-origin frame the page, so a parent is one of those.
const isEmbedded = window.parent !== window;
const storage = isEmbedded ? null : sessionStorage; // browsers may deny it to a frame
let stay = new AbortController();

/** @param {Visit} visit @param {ReturnType<typeof askView>} conversation */
function openViews(visit, conversation) {
  const link = (/** @type {string} */ name) => having(element("a", "", name), { href: `#${name.toLowerCase()}` });
  /** @type {{link: HTMLAnchorElement, make: (open: AbortSignal) => Promise<HTMLElement>}[]} */
  const views = [
    { link: link("Ask"), make: async () => conversation.view },
    { link: link("Board"), make: (open) => boardView(visit, open) },
    { link: link("History"), make: () => historyView(visit) },
    { link: link("Catalogue"), make: () => catalogueView(visit) },
  ];
  if (visit.me.may_approve) {
    const tab = link("Approvals");
    const count = (/** @type {number} */ waiting) =>
      tab.replaceChildren("Approvals ", waiting ? badge("other", String(waiting)) : "");
    views.push({ link: tab, make: approvalsView(visit, count) });
  }
  if (visit.me.may_edit) views.push({ link: link("Teach"), make: () => teachView(visit) });
  if (visit.me.may_evaluate) views.push({ link: link("Evaluation"), make: () => evaluationView(visit) });
  nav.replaceChildren(...views.map((view) => view.link));
  if (visit.me.has_report) nav.append(having(link("Report"), { href: "report.html" }));

  let open = new AbortController();
  async function route() {
    open.abort();
    const signal = AbortSignal.any([visit.signal, (open = new AbortController()).signal]);
    // A link's question is asked once, and not again at each reload.
    const question = location.hash.startsWith("#q=") && new URLSearchParams(location.hash.slice(1)).get("q");
    if (question) history.replaceState(null, "", "#ask");
    const view = views.find((item) => item.link.hash === location.hash) ?? views[0];
    for (const item of views) item.link.ariaCurrent = item === view ? "page" : null;
    main.replaceChildren(element("p", "lead", "Loading…"));
    const made = await view.make(signal).catch(alarm);
    if (signal.aborted) return;
    main.replaceChildren(made);
    scrollTo(0, 0);
    if (view === views[0]) conversation.onShown(question || null);
  }
  addEventListener("hashchange", route, { signal: visit.signal });
  return route();
}

/** @param {Visit} visit */
async function showPicker({ api, me, signal }) {
  const { examples } = await api.get("demo");
  const notice = element("div", "");
  async function choose(/** @type {import("./caller.js").Pick} */ pick) {
    try {
      const { token } = await api.post("demo/token", pick);
      await new Api(token, signal).get("me");
      enter(token, pick.example);
    } catch (error) {
      if (signal.aborted) return;
      draw();
      notice.replaceChildren(alarm(error));
      main.prepend(notice);
    }
  }
  function draw() {
    const held = corner.querySelector(":focus")?.getAttribute("name");
    corner.replaceChildren(...demoView(examples, me, storage?.getItem("example") ?? null, choose));
    [...corner.querySelectorAll("select")].find(({ name }) => name === held)?.focus();
  }
  draw();
}

/** @param {string?} token @param {AbortSignal} signal */
async function visitAs(token, signal) {
  const me = await new Api(token, signal).get("me");
  const api = new Api(token, signal, (status) => {
    if (status === 401) enter(null, null, new Problem(401, "your token has been revoked or has expired"));
    lost.hidden = ![0, 502, 504].includes(status);
    lost.textContent = lost.hidden ? "" : "The server cannot be reached, so what you see may be out of date.";
  });
  const visit = { api, signal, me };
  watch(
    () => api.get("me", AbortSignal.timeout(10_000)).catch((error) => error.name === "TimeoutError" && api.onReply(0)),
    signal,
    1,
  );
  document.title = `${me.mart.name} · Martlet`;
  const freshness = api.get("freshness");
  const showCaller = (/** @type {object} */ more) =>
    corner.replaceChildren(...callerView({ ...me, ...more }, isEmbedded ? null : () => enter(null, null)));
  if (me.access !== "demo") showCaller({});
  freshness.then(
    ({ tenant_name }) => me.access === "demo" || showCaller({ tenant_name }),
    () => {},
  );
  if (me.access === "demo") await showPicker(visit);
  await openViews(visit, askView(visit, freshness));
}

/** @param {string?} token @param {string?} example @param {unknown} [problem] why the last token was dropped */
async function enter(token, example, problem) {
  stay.abort();
  const { signal } = (stay = new AbortController());
  for (const [key, value] of Object.entries({ token, example })) {
    if (value) storage?.setItem(key, value);
    else storage?.removeItem(key);
  }
  main.replaceChildren();
  lost.hidden = true;
  try {
    await visitAs(token, signal);
  } catch (error) {
    if (signal.aborted) return;
    const status = error instanceof Problem ? error.status : null;
    if (status === 401 && token && !isEmbedded) return enter(null, null, error);
    nav.replaceChildren();
    corner.replaceChildren();
    if (status === 401 && isEmbedded && !token) {
      main.append(element("p", "lead", "Waiting to be signed in…"));
      window.parent.postMessage({ martlet: "needs_token" }, "*");
    } else if (status === 401 && !isEmbedded) main.append(signInView((typed) => enter(typed, null), problem));
    else if (status === 409) main.append(await setupView(new Api(null, signal), () => enter(null, null)).catch(alarm));
    else
      main.append(
        element(
          "div",
          "row",
          alarm(error),
          button("quiet", "Try again", () => enter(isEmbedded ? null : token, example)),
        ),
      );
  }
  if (document.activeElement === document.body && !isEmbedded && matchMedia("(pointer: fine)").matches)
    main.querySelector("input")?.focus();
}

document.body.classList.toggle("embedded", isEmbedded);
addEventListener("message", ({ source, data }) => {
  if (isEmbedded && source === window.parent && data?.martlet === "token") enter(String(data.token), null);
});
enter(storage?.getItem("token") ?? null, storage?.getItem("example") ?? null);
