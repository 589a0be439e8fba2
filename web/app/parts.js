// Small pieces that several views use.
import { button, element } from "./elements.js";

/** @typedef {import("./elements.js").Child} Child */

/** @template {Element} Made @param {Made} made @param {Record<string, string>} attributes */
export function having(made, attributes) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** @param {string} tone @param {string} text */
export const badge = (tone, text) => element("span", `badge ${tone}`, text);

/** It can take the focus, so that a keyboard can scroll it. @param {string} text */
export const code = (text) => having(element("pre", "", text), { tabindex: "0" });

/** @param {unknown} error */
export const alarm = (error) =>
  having(element("p", "alarm", error instanceof Error ? error.message : String(error)), { role: "alert" });

/** @param {string} title @param {Child[]} content */
export const section = (title, ...content) => element("section", "panel", element("h2", "", title), ...content);

/** @param {Child} label @param {Child[]} content */
export const folded = (label, ...content) => element("details", "", element("summary", "", label), ...content);

/** @param {import("./types.js").Caller & {tenant_name?: string?}} caller */
export const callerText = ({ role, tenant, tenant_name, attrs }) =>
  [role, tenant !== null && (tenant_name ?? `tenant ${tenant}`), ...Object.entries(attrs).map((pair) => pair.join(" "))]
    .filter(Boolean)
    .join(" · ");

/** @param {string} title @param {string} lead @param {Child[]} content */
export const view = (title, lead, ...content) =>
  element("div", "stack", element("div", "", element("h1", "", title), element("p", "lead", lead)), ...content);

/** @param {string} label @param {Record<string, string>} [attributes] */
export function textField(label, attributes = {}) {
  const input = having(element("input", ""), { autocomplete: "off", ...attributes });
  return { input, field: element("label", "entry", element("span", "small", label), input) };
}

/** @param {string} className @param {() => void} onSubmit @param {Child[]} content */
export function form(className, onSubmit, ...content) {
  const made = element("form", className, ...content);
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    onSubmit();
  });
  return made;
}

/** Fills `place` with what `make` gives, or with its failure. @param {HTMLElement} place
 * @param {() => Promise<Child[]>} make */
export async function fill(place, make) {
  place.replaceChildren(element("p", "lead", "Loading…"));
  const made = await make().catch((error) => [alarm(error)]);
  place.replaceChildren(...element("div", "", ...made).childNodes);
}

/** @param {string} time */
export const when = (time) => new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

/** @param {string} label @param {import("./types.js").Choice[]} choices @param {string?} chosen
 * @param {(value: string) => void} onChange */
export function picker(label, choices, chosen, onChange) {
  const options = choices.map(({ value, label }) => new Option(label, value, false, value === chosen));
  const select = having(element("select", "", ...options), { name: label });
  select.addEventListener("change", () => onChange(select.value));
  return element("label", "field", element("span", "", label), select);
}

/** Buttons of which at most one is pressed. Pressing it again lets go, unless one is `needed`.
 * @param {string[]} labels @param {(index: number) => void} onChange is given -1 for none @param {boolean} needed */
export function switches(labels, onChange, needed) {
  let pressed = needed ? 0 : -1;
  const mark = () => buttons.forEach((made, index) => made.setAttribute("aria-pressed", String(index === pressed)));
  const buttons = labels.map((label, index) =>
    button("switch", label, () => {
      pressed = index === pressed && !needed ? -1 : index;
      mark();
      onChange(pressed);
    }),
  );
  mark();
  return element("div", "row", ...buttons);
}

/** Calls `look` every few seconds while the page is in view, until the signal. @param {() => Promise<unknown>} look
 * @param {AbortSignal} signal */
export function watch(look, signal, seconds = 2) {
  // A look that fails is simply taken again.
  const take = () => document.hidden || look().catch(() => {});
  const timer = setInterval(take, seconds * 1000);
  document.addEventListener("visibilitychange", take, { signal });
  signal.addEventListener("abort", () => clearInterval(timer));
}
