// An answer's rows: a table that sorts by any column, and its download.
import { cellText, compare, csvOf, heading } from "./cells.js";
import { button, download, element } from "./elements.js";
import { counted } from "./format.js";
import { having } from "./parts.js";

const rowsAtOnce = 500;

/** @param {import("./types.js").Rows} result @param {string} question */
export function rowsView(result, question) {
  const { formats } = result;
  const alignment = formats.map(({ kind, grain }) => (kind === "number" && !grain ? "number" : ""));
  const body = element("tbody", "");
  let [rows, shown] = [result.rows, rowsAtOnce];
  const more = button("quiet", "Show more", () => {
    shown += rowsAtOnce;
    draw();
  });

  function draw() {
    const line = (/** @type {(typeof rows)[0]} */ row) =>
      row.map((cell, at) =>
        element("td", `${alignment[at]} ${cell === null ? "null" : ""}`, cellText(row, at, formats[at])),
      );
    body.replaceChildren(...rows.slice(0, shown).map((row) => element("tr", "", ...line(row))));
    more.hidden = shown >= rows.length;
  }

  /** @param {number} column */
  function sortBy(column) {
    const sign = heads[column].ariaSort === "ascending" ? -1 : 1;
    for (const head of heads) head.ariaSort = null;
    heads[column].ariaSort = sign === 1 ? "ascending" : "descending";
    const key = (/** @type {(typeof rows)[0]} */ row) => row[column];
    const known = result.rows.filter((row) => key(row) !== null);
    known.sort((a, b) => sign * compare(key(a), key(b), formats[column]));
    rows = [...known, ...result.rows.filter((row) => key(row) === null)];
    draw();
  }

  const heads = formats.map((_, column) =>
    element(
      "th",
      alignment[column],
      button("sort", heading(result, column), () => sortBy(column)),
    ),
  );
  draw();
  const table = element("table", "result", element("thead", "", element("tr", "", ...heads)), body);
  const name =
    question
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 60) ?? "answer";
  const size = counted(rows.length, "row");
  return [
    having(element("div", "scroll", table), { tabindex: "0", role: "group", "aria-label": "Rows" }),
    element(
      "div",
      "row",
      element(
        "span",
        result.truncated ? "alarm" : "small",
        result.truncated ? `Only the first ${size}; there are more.` : size,
      ),
      more,
      button("quiet", "Download CSV", () => download(`${name}.csv`, csvOf({ ...result, rows }))),
    ),
  ];
}
