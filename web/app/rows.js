// An answer's rows: a table that sorts by any column, and its download. Where the rows were cut, both ask the database.
import { cellText, compare, csvOf, heading } from "./cells.js";
import { button, download, element } from "./elements.js";
import { counted } from "./format.js";
import { alarm, having } from "./parts.js";

/**
 * @typedef {import("./types.js").Answer} Answer
 * @typedef {import("./types.js").Cell} Cell
 * @typedef {{column: number, descending: boolean}} Order
 * @typedef {(route: "query" | "export", order: Order?) => Promise<{rows: Cell[][], truncated: boolean}>} Source
 */

const [rowsAtFirst, rowsAtOnce] = [15, 200];

/** Null where a yes was spent on these rows, and more would need another.
 * @param {import("./api.js").Api} api @param {Answer} answer @returns {Source?} */
export function sourceOf(api, { sql, approval }) {
  if (!sql || approval) return null;
  return async (route, order) => {
    const inner = sql.replace(/;\s*$/, "");
    const sorted =
      order &&
      `SELECT * FROM (\n${inner}\n) AS answer ORDER BY ${order.column + 1} ${order.descending ? "DESC" : "ASC"} NULLS LAST`;
    const result = await api.post(route, { sql: sorted ?? inner });
    if (!result.allowed || result.error)
      throw new Error(`The database could not be asked again: ${result.error ?? result.message}.`);
    return result;
  };
}

/** @param {Answer} answer */
export const fileName = (answer) =>
  answer.view.title
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-")
    .slice(0, 60) ?? "answer";

/** @param {Answer} answer @param {Order} order */
function sortedHere({ rows, formats }, { column, descending }) {
  const known = rows.filter((row) => row[column] !== null);
  known.sort((a, b) => (descending ? -1 : 1) * compare(a[column], b[column], formats[column]));
  return [...known, ...rows.filter((row) => row[column] === null)];
}

/** @param {Answer} answer @param {Source?} source @param {((row: Cell[]) => void)?} drill */
export function rowsView(answer, source, drill) {
  const { formats, truncated } = answer;
  const alignment = formats.map(({ kind, grain }) => (kind === "number" && !grain ? "number" : ""));
  const [body, notice] = [element("tbody", ""), element("div", "opened")];
  const complain = (/** @type {unknown} */ error) => notice.replaceChildren(alarm(error));
  let [rows, shown] = [answer.rows, answer.rows.length <= rowsAtFirst * 2 ? Infinity : rowsAtFirst];
  /** @type {Order?} */
  let order = null;
  const more = button("quiet", "Show more", () => {
    shown += rowsAtOnce;
    draw();
  });

  /** @param {Cell[]} row */
  function line(row) {
    const cell = (/** @type {Cell} */ value, /** @type {number} */ at) => {
      const text = cellText(row, at, formats[at]);
      return element(
        "td",
        `${alignment[at]} ${value === null ? "null" : ""}`,
        drill && at === 0 ? button("link", text || "(blank)", () => {}) : text,
      );
    };
    const made = element("tr", "", ...row.map(cell));
    made.addEventListener("click", () => getSelection()?.toString() || drill?.(row));
    return made;
  }

  function draw() {
    body.replaceChildren(...rows.slice(0, shown).map(line));
    more.hidden = shown >= rows.length;
  }

  /** @param {number} column */
  async function sortBy(column) {
    const wanted = { column, descending: order?.column === column && !order.descending };
    rows = truncated && source ? (await source("query", wanted)).rows : sortedHere(answer, wanted);
    order = wanted;
    heads.forEach(
      (head, at) => (head.ariaSort = at !== column ? null : wanted.descending ? "descending" : "ascending"),
    );
    draw();
  }

  async function save() {
    const whole = truncated && source ? await source("export", order) : { rows, truncated };
    const size = counted(whole.rows.length, "row");
    download(
      `${fileName(answer)}${whole.truncated ? `-first-${whole.rows.length}-rows` : ""}.csv`,
      csvOf({ ...answer, rows: whole.rows }),
    );
    notice.replaceChildren(
      whole.truncated
        ? alarm(`The file was cut: it has only the first ${size}.`)
        : element("p", "small", `The file has all ${size}.`),
    );
  }

  const heads = formats.map((_, column) => {
    const name = heading(answer, column);
    return element(
      "th",
      alignment[column],
      truncated && !source ? name : button("sort", name, () => sortBy(column).catch(complain)),
    );
  });
  draw();
  const table = element("table", "result", element("thead", "", element("tr", "", ...heads)), body);
  const size = counted(rows.length, "row");
  return element(
    "div",
    "listing",
    having(element("div", "scroll", table), { tabindex: "0", role: "group", "aria-label": "Rows" }),
    element(
      "div",
      "row",
      element("span", truncated ? "alarm" : "small size", truncated ? `Only the first ${size}; there are more.` : size),
      more,
      button("quiet", "Download CSV", () => save().catch(complain)),
      drill && rows.length === 1 && button("quiet", "Look into it", () => drill(rows[0])),
    ),
    notice,
  );
}
