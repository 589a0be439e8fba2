// The metrics, tables and joins that this caller sees.
import { element, table } from "./elements.js";
import { counted, spoken } from "./format.js";
import { badge, folded, having, section, view } from "./parts.js";

/**
 * @typedef {import("./types.js").Catalog} Catalog
 * @typedef {import("./types.js").Described} Described
 */

const mostTables = 200;

/** @param {Described} item @param {string[]} notes */
const about = ({ description, synonyms }, notes) =>
  element(
    "div",
    "",
    description,
    ...[...(synonyms.length > 0 ? [`Also called: ${synonyms.join(", ")}`] : []), ...notes].map((note) =>
      element("p", "small", note),
    ),
  );

/** @param {string} title @param {import("./types.js").Definition[]} items */
const definitions = (title, items) =>
  items.length > 0 &&
  section(
    title,
    table(
      "entries",
      ["Name", "Meaning", "Worked out as"],
      items.map((item) => [
        spoken(item.name),
        about(item, item.notes),
        element(
          "div",
          "",
          item.in_words,
          folded("SQL", element("code", "", [item.sql, item.where].filter(Boolean).join(" WHERE "))),
        ),
      ]),
    ),
  );

/** @param {import("./types.js").Column} column */
function columnRow(column) {
  const access =
    column.access !== "visible" && badge("other", column.access === "masked" ? "masked" : "needs approval");
  const values = column.values?.length ? [`Values: ${column.values.map(String).join(", ")}`] : [];
  return [
    element("span", "", `${column.name} `, access),
    about(column, [...values, ...column.notes]),
    element("code", "", column.type),
  ];
}

/** Its columns are drawn when it is opened. @param {import("./types.js").Table} item @param {boolean} open */
function tableEntry(item, open) {
  const size = element("span", "small", ` ${counted(item.columns.length, "column")} `);
  const label = element("span", "", element("b", "", item.name), size, item.scoped && badge("arm0", "your rows only"));
  const made = folded(label);
  const notes = item.filter_in_words ? [`Only rows where ${item.filter_in_words} count in metrics.`] : [];
  const fill = () =>
    made.append(about(item, notes), table("entries", ["Column", "Meaning", "Type"], item.columns.map(columnRow)));
  made.addEventListener("toggle", fill, { once: true });
  made.open = open;
  return made;
}

/** @param {Catalog} catalog @param {string} sought */
function entries(catalog, sought) {
  const fits = (/** @type {string[]} */ ...texts) => spoken(texts.join(" ")).toLowerCase().includes(sought);
  const matches = (/** @type {Described} */ item) => fits(item.name, item.description, ...item.synonyms);
  const holds = (/** @type {import("./types.js").Column} */ column) =>
    matches(column) || fits(...(column.values ?? []).map(String), ...column.notes);
  const tables = catalog.tables
    .filter((item) => matches(item) || item.columns.some(holds))
    .map((item) => (matches(item) ? item : { ...item, columns: item.columns.filter(holds) }));
  const joins = catalog.joins.filter(({ from, to, name }) => fits(from, to, name)).slice(0, mostTables);
  return [
    definitions("Metrics", catalog.metrics.filter(matches)),
    tables.length > 0 &&
      section(
        "Tables",
        ...tables.slice(0, mostTables).map((item) => tableEntry(item, tables.length <= (sought ? 10 : 3))),
        tables.length > mostTables && element("p", "small", `Search to find the other ${tables.length - mostTables}.`),
      ),
    definitions("Ways to group", catalog.dimensions.filter(matches)),
    definitions("Named filters", catalog.segments.filter(matches)),
    joins.length > 0 &&
      section(
        "Joins",
        table(
          "entries",
          ["Many of", "Belong to one of", "By"],
          joins.map(({ from, to, name, on }) => [from, name ? `${to}, as ${name}` : to, element("code", "", on)]),
        ),
      ),
  ].filter((made) => made !== false);
}

/** @param {import("./types.js").Visit} visit */
export async function catalogueView({ api }) {
  /** @type {Catalog} */
  const catalog = await api.get("catalog");
  const found = element("div", "stack");
  const search = having(element("input", ""), {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search the catalogue",
  });
  function draw() {
    const sections = entries(catalog, spoken(search.value).trim().toLowerCase());
    found.replaceChildren(...(sections.length > 0 ? sections : [element("p", "lead", "Nothing matches.")]));
  }
  search.addEventListener("input", draw);
  draw();
  return view(
    "Catalogue",
    `What you can ask about. Today is ${catalog.today}, in ${catalog.time_zone}.`,
    search,
    found,
  );
}
