// The page's frame: who is asking, and which view is open. A change of caller drops all that the last one saw.
import { Api, Problem } from "./api.js";
import { approvalsView } from "./approvals.js";
import { askView } from "./ask.js";
import { callerView, demoView, signInView } from "./caller.js";
import { catalogueView } from "./catalogue.js";
import { button, element } from "./elements.js";
import { evaluationView } from "./evaluation.js";
import { alarm, badge, having } from "./parts.js";

/** @typedef {import("./types.js").Visit} Visit */

const [nav, corner, main] = ["nav", ".caller", "main"].map(
  (selector) => /** @type {HTMLElement} */ (document.querySelector(selector)),
);
let stay = new AbortController();

/** @param {Visit} visit */
function openViews(visit) {
  const link = (/** @type {string} */ name) => having(element("a", "", name), { href: `#${name.toLowerCase()}` });
  const conversation = askView(visit);
  const views = [
    { link: link("Ask"), make: async () => conversation },
    { link: link("Catalogue"), make: () => catalogueView(visit) },
  ];
  if (visit.me.may_approve) {
    const tab = link("Approvals");
    const count = (/** @type {number} */ waiting) =>
      tab.replaceChildren("Approvals ", waiting ? badge("other", String(waiting)) : "");
    const approvals = approvalsView(visit, count);
    views.push({ link: tab, make: async () => approvals });
  }
  if (visit.me.may_evaluate) views.push({ link: link("Evaluation"), make: () => evaluationView(visit) });
  nav.replaceChildren(...views.map((view) => view.link));

  async function route() {
    const view = views.find((item) => item.link.hash === location.hash) ?? views[0];
    for (const item of views) item.link.ariaCurrent = item === view ? "page" : null;
    main.replaceChildren(element("p", "lead", "Loading…"));
    const made = await view.make().catch(alarm);
    if (!visit.signal.aborted && view.link.ariaCurrent) main.replaceChildren(made);
  }
  addEventListener("hashchange", route, { signal: visit.signal });
  return route();
}

/** @param {Visit} visit */
async function showPicker({ api, me, signal }) {
  const { examples } = await api.get("demo");
  const choose = (/** @type {import("./caller.js").Pick} */ pick) =>
    api.post("demo/token", pick).then(
      ({ token }) => enter(token, pick.example),
      (error) => signal.aborted || main.prepend(alarm(error)),
    );
  const held = corner.querySelector(":focus")?.getAttribute("name");
  corner.replaceChildren(...demoView(examples, me, sessionStorage.getItem("example"), choose));
  [...corner.querySelectorAll("select")].find(({ name }) => name === held)?.focus();
}

/** @param {string?} token @param {string?} example @param {unknown} [problem] why the last token was dropped */
async function enter(token, example, problem) {
  stay.abort();
  const { signal } = (stay = new AbortController());
  for (const [key, value] of Object.entries({ token, example })) {
    if (value) sessionStorage.setItem(key, value);
    else sessionStorage.removeItem(key);
  }
  main.replaceChildren();
  try {
    const api = new Api(token, signal);
    const visit = { api, signal, me: await api.get("me") };
    document.title = `${visit.me.mart.name} · Martlet`;
    if (visit.me.access === "demo") await showPicker(visit);
    else corner.replaceChildren(...callerView(visit.me, () => enter(null, null)));
    await openViews(visit);
  } catch (error) {
    if (signal.aborted) return;
    const unknown = error instanceof Problem && error.status === 401;
    if (unknown && token) return enter(null, null, error);
    nav.replaceChildren();
    corner.replaceChildren();
    if (unknown) main.append(signInView((typed) => enter(typed, null), problem));
    else
      main.append(
        element(
          "div",
          "row",
          alarm(error),
          button("quiet", "Try again", () => enter(token, example)),
        ),
      );
  }
  if (document.activeElement === document.body && matchMedia("(pointer: fine)").matches)
    main.querySelector("input")?.focus();
}

enter(sessionStorage.getItem("token"), sessionStorage.getItem("example"));
