// For whoever keeps the mart: what people could not get from it, and lessons that add to its file.
import { button, element, table } from "./elements.js";
import { counted } from "./format.js";
import { alarm, badge, code, fill, folded, form, having, picker, section, textField, view } from "./parts.js";

/**
 * @typedef {import("./types.js").Catalog} Catalog
 * @typedef {import("./types.js").Reviewed} Reviewed
 * @typedef {import("./types.js").Visit} Visit
 * @typedef {{question: string, before: string, after: string, was_answered: boolean, is_answered: boolean}} Change
 */

/** @type {Record<string, {label: string, fields: Record<string, string>}>} */
const lessons = {
  synonym: { label: "A synonym", fields: { name: "The word that people use", of: "What it means" } },
  segment: {
    label: "A segment",
    fields: { name: "Name", table: "Table", sql: "Condition, in SQL", description: "Description" },
  },
  metric: {
    label: "A metric",
    fields: { name: "Name", table: "Table", sql: "Aggregate, in SQL", description: "Description" },
  },
  verified: { label: "A verified question", fields: { name: "Question", sql: "Query, in SQL" } },
};

/** What a synonym can stand for, and the tables. @param {Catalog} catalog */
function nameLists({ metrics, segments, dimensions, tables }) {
  const columns = tables.flatMap((owner) =>
    owner.columns.map((column) => ({ ...column, name: `${owner.name}.${column.name}` })),
  );
  const values = columns.flatMap(({ name, values }) => (values ?? []).map((value) => ({ name: `${name}=${value}` })));
  const list = (/** @type {string} */ id, /** @type {{name: string}[]} */ items) =>
    having(element("datalist", "", ...items.slice(0, 5000).map(({ name }) => new Option(name))), { id });
  return [
    list("of", [...metrics, ...segments, ...dimensions, ...tables, ...columns, ...values]),
    list("table", tables),
  ];
}

/** @param {string} diff */
function diffView(diff) {
  const line = (/** @type {string} */ text) =>
    text.startsWith("+")
      ? element("ins", "pass", `${text}\n`)
      : text.startsWith("-")
        ? element("del", "wrong", `${text}\n`)
        : `${text}\n`;
  return having(element("pre", "diff", ...diff.trimEnd().split("\n").map(line)), { tabindex: "0" });
}

/** @param {Change[]} changes @param {number} checked */
const changesView = (changes, checked) => [
  element("p", "", `Of ${counted(checked, "stored question")}, it changes ${changes.length || "none"}.`),
  changes.length > 0 &&
    table(
      "entries",
      ["Question", "Now", "After"],
      changes.map(({ question, before, after, was_answered }) => [
        question,
        before,
        element("div", "", after, " ", was_answered && badge("other", "a different answer")),
      ]),
    ),
];

/** @param {Visit} visit @param {Reviewed?} item @param {string} first the kind of lesson @param {() => void} onApplied */
function lessonView({ api }, item, first, onApplied) {
  const [fields, preview] = [element("div", "row"), element("div", "opened")];
  /** @type {Record<string, HTMLInputElement>} */
  let inputs = {};
  let kind = first;

  /** @param {string} chosen */
  function choose(chosen) {
    [kind, inputs] = [chosen, {}];
    const unknown = item?.message.match(/"([^"]+)"/)?.[1] ?? "";
    /** @type {Record<string, string | undefined>} */
    const given =
      kind === "verified" ? { name: item?.question, sql: item?.sql.replaceAll("\n", " ") } : { name: unknown };
    fields.replaceChildren(
      ...Object.entries(lessons[kind].fields).map(([key, label]) => {
        const { input, field } = textField(label, ["of", "table"].includes(key) ? { list: key } : {});
        [inputs[key], input.value, input.required] = [input, given[key] ?? "", key !== "description"];
        return field;
      }),
    );
    preview.replaceChildren();
  }

  async function previewed() {
    const lesson = { kind, ...Object.fromEntries(Object.entries(inputs).map(([key, { value }]) => [key, value])) };
    const { version, diff, changes, checked } = await api.post("lessons", lesson);
    const apply = () =>
      api.post("lessons", { ...lesson, apply: version }).then(onApplied, (error) => preview.append(alarm(error)));
    return [diffView(diff), ...changesView(changes, checked), element("div", "row", button("primary", "Apply", apply))];
  }
  choose(first);
  fields.addEventListener("input", () => preview.replaceChildren());
  const kinds = Object.entries(lessons).map(([value, { label }]) => ({ value, label }));
  const start = form(
    "opened",
    () => fill(preview, previewed),
    picker("Add", kinds, first, choose),
    fields,
    element("div", "row", element("button", "choice", "Preview")),
  );
  return element("div", "opened well", start, preview);
}

/** @param {Visit} visit @param {Reviewed} item @param {boolean} isConfirmed @param {() => void} onApplied */
function itemView(visit, item, isConfirmed, onApplied) {
  const below = element("div", "opened");
  const counts = {
    refused: item.refused,
    "asked back": item.asked_back,
    "marked wrong": item.marked_wrong,
    "marked right": isConfirmed ? item.times : 0,
  };
  const teach = () => below.replaceChildren(lessonView(visit, item, isConfirmed ? "verified" : "synonym", onApplied));
  const addCase = async () => {
    const { suite, added } = await visit.api.post("cases", { entry: item.entry });
    return [element("p", "lead", added ? `Added to ${suite}.` : `${suite} has it already.`)];
  };
  return element(
    "article",
    "panel",
    element("h3", "", item.question),
    element(
      "div",
      "row",
      ...Object.entries(counts).map(
        ([what, times]) =>
          times > 0 && badge(what === "marked wrong" ? "wrong" : isConfirmed ? "pass" : "other", `${times} ${what}`),
      ),
      item.answered_now && badge("pass", "answered now"),
    ),
    item.message !== "" && element("p", "small", item.message),
    ...item.picks.map(({ option, times }) => element("p", "", `${times} picked: ${option}`)),
    ...item.comments.map((comment) => element("blockquote", "", comment)),
    item.sql !== "" && folded("SQL", code(item.sql)),
    element(
      "div",
      "row",
      button("quiet", isConfirmed ? "Make it verified" : "Teach", teach),
      isConfirmed && button("quiet", "Add to the suite", () => fill(below, addCase)),
    ),
    below,
  );
}

/** @param {Visit} visit */
export async function teachView(visit) {
  const body = element("div", "stack");
  const saved = having(element("p", "lead"), { role: "status" });
  async function draw() {
    /** @type {[{troubled: Reviewed[], confirmed: Reviewed[]}, Catalog]} */
    const [{ troubled, confirmed }, catalog] = await Promise.all([visit.api.get("review"), visit.api.get("catalog")]);
    const onApplied = () => fill(body, draw).then(() => (saved.textContent = "The mart file is saved, and in force."));
    const items = (/** @type {Reviewed[]} */ some) =>
      some.map((item) => itemView(visit, item, some === confirmed, onApplied));
    return [
      ...nameLists(catalog),
      element("h2", "", "Refused, asked back or marked wrong"),
      ...(troubled.length > 0 ? items(troubled) : [element("p", "lead", "None so far.")]),
      confirmed.length > 0 && element("h2", "", "Marked right"),
      ...items(confirmed),
      section("Add something else", lessonView(visit, null, "synonym", onApplied)),
    ];
  }
  await fill(body, draw);
  return view(
    "Teach",
    "What people could not get, the most frequent first. You see each change before it is saved.",
    saved,
    body,
  );
}
