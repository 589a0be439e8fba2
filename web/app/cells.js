// Values as people read them. A number is scaled and printed from its digits, never through a double.
import { Digits } from "./api.js";
import { csv, spoken } from "./format.js";

/**
 * @typedef {import("./types.js").Cell} Cell
 * @typedef {import("./types.js").Format} Format
 * @typedef {import("./types.js").Rows} Rows
 */

const currencies = new Set(Intl.supportedValuesOf("currency"));
/** @type {Map<string, Intl.NumberFormat>} */
const printers = new Map();

/** @param {Cell} cell */
export const isNumber = (cell) => typeof cell === "number" || cell instanceof Digits;

export const soFar = " (so far)";

/** SQLite gives its dates as text, so a grain tells too. @param {Format} format */
export const isTime = ({ kind, grain }) =>
  ["date", "timestamp"].includes(kind) || (grain !== null && !["hour_of_day", "day_of_week"].includes(grain));

/** @param {Cell} cell @param {Format} format @returns {`${number}`} */
export function scaled(cell, format) {
  const [digits, power = "0"] = String(cell).toLowerCase().split("e");
  return /** @type {`${number}`} */ (`${digits}e${Number(power) - format.minor_units}`);
}

/** @param {`${number}` | number} number @param {Intl.NumberFormatOptions} options */
function printed(number, options) {
  const key = JSON.stringify(options);
  const printer = printers.get(key) ?? new Intl.NumberFormat("en", options);
  printers.set(key, printer);
  return printer.format(number);
}

/** @param {Format} format @param {Cell[]} row */
export function unitOf(format, row) {
  const unit = format.unit_column === null ? format.unit : row[format.unit_column];
  return unit === null ? "" : String(unit);
}

/** @param {`${number}` | number} number @param {Format} format @param {string} unit
 * @param {Intl.NumberFormatOptions} digits */
export function amountText(number, format, unit, digits) {
  if (format.format === "percent") return printed(number, { ...digits, style: "percent" });
  if (currencies.has(unit)) return printed(number, { ...digits, style: "currency", currency: unit });
  return `${printed(number, digits)} ${unit}`.trim();
}

/** Two decimals, and more only where those would show next to nothing. @param {`${number}`} number
 * @param {Format} format @returns {Intl.NumberFormatOptions} */
function digitsFor(number, format) {
  const size = Math.abs(Number(number)) * (format.format === "percent" ? 100 : 1);
  const least = format.minor_units || (format.format === "money" ? 2 : format.format === "percent" ? 1 : 0);
  if (size !== 0 && size < (format.format === "money" ? 0.005 : 1)) return { maximumSignificantDigits: 3 };
  return { minimumFractionDigits: least, maximumFractionDigits: Math.max(least, format.format === "percent" ? 1 : 2) };
}

/** @param {string} text @param {Format} format */
function timeText(text, { grain }) {
  const month = Number(text.slice(5, 7));
  if (grain === "year" && month === 1) return text.slice(0, 4);
  if (grain === "quarter" && month % 3 === 1) return `Q${(month + 2) / 3} ${text.slice(0, 4)}`;
  if (grain !== "month") return text.replace("T", " ");
  return new Date(text.slice(0, 10)).toLocaleDateString("en", { month: "short", year: "numeric", timeZone: "UTC" });
}

/** @param {Cell[]} row @param {number} column @param {Format} format */
export function cellText(row, column, format) {
  const cell = row[column];
  if (cell === null) return "none";
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  if (typeof cell === "string")
    return (
      (isTime(format) && /^\d{4}-/.test(cell) ? timeText(cell, format) : cell) +
      (cell === format.unfinished ? soFar : "")
    );
  if (!isNumber(cell)) return JSON.stringify(cell);
  if (!format.is_measure && format.minor_units === 0 && format.format === null) return String(cell);
  const number = scaled(cell, format);
  return amountText(number, format, unitOf(format, row), digitsFor(number, format));
}

/** @param {Rows} result @param {Cell[]} row @param {number[]} columns */
export const nameOf = (result, row, columns) => columns.map((at) => cellText(row, at, result.formats[at])).join(" · ");

/** In the units that are shown; 0 for none. @param {Rows} result @param {Cell[]} row @param {number} column */
export const sizeOf = (result, row, column) =>
  isNumber(row[column]) ? Number(scaled(row[column], result.formats[column])) : 0;

/** For an axis. @param {Rows} result @param {number} column @param {number} value */
export function shortText(result, column, value) {
  const format = result.formats[column];
  const unit = format.format === "money" ? unitOf(format, result.rows[0]) : "";
  return amountText(value, format, unit, { notation: "compact", maximumSignificantDigits: 3 });
}

/** A column that is shown scaled must not be headed "cents". @param {Rows} result @param {number} column */
export function heading({ columns, formats }, column) {
  const name = spoken(columns[column]);
  return formats[column].minor_units > 0 ? name.replace(/ ?\b(cents|pence|minor( units)?)\b/i, "") || "amount" : name;
}

const collator = new Intl.Collator("en", { numeric: true });

/** @param {Cell} a @param {Cell} b @param {Format} format */
export function compare(a, b, format) {
  if (isTime(format)) return Date.parse(String(a)) - Date.parse(String(b)) || 0;
  if (format.kind !== "number") return collator.compare(cellText([a], 0, format), cellText([b], 0, format));
  // Numbers that one double stands for are told apart by their digits.
  return Number(a) - Number(b) || collator.compare(String(a), String(b)) * Math.sign(Number(a)) || 0;
}

/** Every digit, in the units that the table shows. @param {Rows} result */
export function csvOf(result) {
  const field = (/** @type {Cell} */ cell, /** @type {Format} */ format) => {
    if (!isNumber(cell)) return cell === null || typeof cell === "string" ? cell : JSON.stringify(cell);
    const digits = { useGrouping: false, minimumFractionDigits: format.minor_units, maximumFractionDigits: 100 };
    return new Digits(format.minor_units === 0 ? String(cell) : printed(scaled(cell, format), digits));
  };
  const header = result.formats.map(({ unit }, column) => heading(result, column) + (unit ? ` (${unit})` : ""));
  const lines = result.rows.map((row) => row.map((cell, column) => field(cell, result.formats[column])));
  return `\ufeff${csv([header, ...lines])}`; // the mark tells Excel that it is UTF-8
}
