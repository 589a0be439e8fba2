// The parts of a long list of questions that can be narrowed and opened.
import { button, element } from "./elements.js";
import { spoken } from "./format.js";

const pageSize = 100;
const signs = { pass: "✓", wrong: "✕", other: "–" };

/** @param {keyof typeof signs} outcome @param {string} title */
export function signOf(outcome, title) {
  const mark = element("span", `sign ${outcome}`, signs[outcome]);
  return Object.assign(mark, { title, role: "img", ariaLabel: title });
}

/** Its body is made when it is first opened, as a list may have thousands.
 * @param {string} id @param {string} question @param {Node[]} marks @param {() => Node} body */
export function foldedRow(id, question, marks, body) {
  const line = element(
    "summary",
    "",
    element("code", "", id),
    element("span", "asked", question),
    element("span", "signs", ...marks),
  );
  const row = element("details", "question", line);
  row.addEventListener("toggle", () => row.append(body()), { once: true });
  return row;
}

/** It is hidden where it has fewer than `fewest` choices.
 * @param {string} label @param {(string | false)[]} values @param {{isCode: boolean, fewest: number}} how */
export function chooserOf(label, values, { isCode, fewest }) {
  const names = [...new Set(values)].flatMap((value) => value || []).sort();
  const options = names.map((name) => new Option(isCode ? spoken(name) : name, name));
  const select = element("select", "", new Option(`Any ${label}`, ""), ...options);
  return Object.assign(select, { ariaLabel: label, hidden: names.length < fewest });
}

/** @template Item @param {HTMLElement} list @param {Item[]} items @param {(item: Item) => Node} rowOf */
export function showInPages(list, items, rowOf) {
  const addPage = (/** @type {Item[]} */ rest) => {
    list.append(...rest.slice(0, pageSize).map(rowOf));
    if (rest.length <= pageSize) return;
    const more = button("quiet more", `Show more (${rest.length - pageSize} left)`, () => {
      more.remove();
      addPage(rest.slice(pageSize));
    });
    list.append(more);
  };
  list.replaceChildren();
  addPage(items);
}
