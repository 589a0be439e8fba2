// Who is asking: a token that is typed in, or in the demo an example, role and tenant that are picked.
import { button, element } from "./elements.js";
import { spoken } from "./format.js";
import { alarm, callerText, form, having, picker } from "./parts.js";

/**
 * @typedef {import("./types.js").Example} Example
 * @typedef {import("./types.js").Caller & {example: string}} Pick
 */

/** @param {(token: string) => void} enter @param {unknown} problem with the token before, if there was one */
export function signInView(enter, problem) {
  const box = having(element("input", ""), { type: "password", "aria-label": "Token", placeholder: "Token" });
  [box.required, box.pattern, box.autocomplete] = [true, "\\s*[!-~]+\\s*", "off"];
  const signIn = form("box", () => enter(box.value.trim()), box, element("button", "primary", "Sign in"));
  const lead = element("p", "lead", "Paste the token that you were given. It is kept until you close this tab.");
  return element(
    "div",
    "conversation",
    element("section", "panel", element("h1", "", "Sign in"), lead, problem ? alarm(problem) : null, signIn),
  );
}

/** @param {import("./types.js").Me & {tenant_name?: string?}} me @param {(() => void)?} signOut */
export const callerView = (me, signOut) => [
  element("span", "small", [me.access !== "local" && me.name, callerText(me)].filter(Boolean).join(" · ")),
  ...(me.access === "local" || !signOut ? [] : [button("quiet", "Sign out", signOut)]),
];

/** What the role needs, each as wanted if that is still on offer. @param {Example} example
 * @param {import("./types.js").Caller} wanted */
function offers(example, wanted) {
  const among = (/** @type {import("./types.js").Choice[]} */ choices, /** @type {string?} */ value) =>
    (choices.find((choice) => choice.value === value) ?? choices[0])?.value ?? null;
  const role = example.roles.find(({ name }) => name === wanted.role);
  const tenants = (role?.needs_tenant ?? true) ? example.tenants : [];
  const tenant = among(tenants, wanted.tenant);
  const attributes = (role?.attrs ?? []).map(({ name, choices }) => {
    const fitting = choices.filter((choice) => choice.tenant === null || tenant === null || choice.tenant === tenant);
    return { name, choices: fitting, value: among(fitting, wanted.attrs[name]) ?? "" };
  });
  const attrs = Object.fromEntries(attributes.map(({ name, value }) => [name, value]));
  return { tenants, attributes, pick: { example: example.name, role: role?.name ?? null, tenant, attrs } };
}

/** @param {Example[]} examples @param {import("./types.js").Me} me @param {string?} name of the example
 * @param {(pick: Pick) => void} choose */
export function demoView(examples, me, name, choose) {
  const named = (/** @type {string?} */ wanted) => examples.find((item) => item.name === wanted) ?? examples[0];
  const example = named(name);
  const { tenants, attributes } = offers(example, me);
  const change = (/** @type {Partial<Pick>} */ part) => choose(offers(example, { ...me, ...part }).pick);
  const names = (/** @type {{name: string}[]} */ items) =>
    items.map(({ name }) => ({ value: name, label: spoken(name) }));
  return [
    picker("Example", names(examples), example.name, (next) => choose(offers(named(next), named(next).start).pick)),
    example.roles.length > 0 && picker("Role", names(example.roles), me.role, (role) => change({ role })),
    tenants.length > 0 && picker("Tenant", tenants, me.tenant, (tenant) => change({ tenant })),
    ...attributes.map(({ name, choices, value }) =>
      picker(spoken(name), choices, value, (next) => change({ attrs: { ...me.attrs, [name]: next } })),
    ),
  ].filter((made) => made !== false);
}
