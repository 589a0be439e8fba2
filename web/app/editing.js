// Going on from an answer by pointing: changing one of its parts, or drilling into one of its rows.
import { nameOf } from "./cells.js";
import { button, element } from "./elements.js";
import { fill, form, having } from "./parts.js";

/**
 * @typedef {import("./types.js").Answer} Answer
 * @typedef {import("./types.js").Edit} Edit
 * @typedef {import("./types.js").Visit} Visit
 */

/** @type {Record<string, [string, string]>} what a part is called where it is absent, and an example of one */
const kinds = {
  figure: ["", "profit instead"],
  group: ["+ group", "by week"],
  filter: ["+ filter", "only …"],
  period: ["+ period", "in March 2025"],
};

/** @param {Edit[]} edits @param {(edit: Edit) => void} choose */
const editsView = (edits, choose) =>
  edits.length > 0 && element("div", "row", ...edits.map((edit) => button("choice", edit.text, () => choose(edit))));

/** @param {Visit} visit @param {Answer} answer @param {(body: object) => void} change */
export function partsView({ api }, answer, change) {
  const place = element("div", "opened well");

  /** @param {import("./types.js").Part} part */
  async function editor({ kind, index }) {
    const { choices } = await api.post("edits", { form: answer.form, kind, index });
    const words = having(element("input", ""), {
      "aria-label": "The change, in words",
      placeholder: `Or in words: ${kinds[kind][1]}`,
    });
    words.required = true;
    return [
      editsView(choices, ({ form }) => change({ form })),
      form("row", () => change({ question: words.value }), words, element("button", "quiet", "Change")),
    ];
  }

  const buttons = answer.view.parts.map((part) => {
    const made = button(part.text ? "part" : "part absent", part.text || kinds[part.kind][0], () => {
      const opens = made.ariaExpanded !== "true";
      for (const other of buttons) other.ariaExpanded = String(opens && other === made);
      if (opens) fill(place, () => editor(part));
      else place.replaceChildren();
    });
    made.ariaExpanded = "false";
    return made;
  });
  return element(
    "div",
    "opened",
    having(element("div", "row", ...buttons), { role: "group", "aria-label": "Parts to change" }),
    place,
  );
}

/** @param {Visit} visit @param {Answer} answer @param {(words: string, form: string) => void} drill */
export function drillView({ api }, answer, drill) {
  const place = element("div", "opened well");
  const labels = answer.formats.flatMap(({ is_measure }, at) => (is_measure ? [] : [at]));

  /** @param {import("./types.js").Cell[]} row */
  async function open(row) {
    const name = nameOf(answer, row, labels) || answer.view.title;
    const alike = answer.rows.filter((other) => JSON.stringify(other) === JSON.stringify(row));
    await fill(place, async () => {
      const { choices } = await api.post("drill", { form: answer.form, row, nth: Math.max(alike.indexOf(row), 0) });
      const choose = (/** @type {Edit} */ { text, form }) => {
        place.replaceChildren();
        drill(`${name}: ${text}`, form);
      };
      return [element("b", "", `Look into ${name}`), editsView(choices, choose) || "There is nothing below it."];
    });
    place.scrollIntoView({ block: "nearest" });
    place.querySelector("button")?.focus({ preventScroll: true });
  }
  return { place, open };
}
