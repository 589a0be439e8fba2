// Numbers and names as the page writes them.

const nothing = "–";

/** @param {number?} share */
export const percent = (share) => (share === null ? nothing : `${(share * 100).toFixed(1)}%`);
/** @param {number} share */
export const points = (share) => `${share > 0 ? "+" : share < 0 ? "−" : ""}${Math.abs(share * 100).toFixed(1)}`;
/** @param {number?} value */
export const amount = (value) =>
  value === null
    ? nothing
    : value.toLocaleString("en", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
/** @param {string} code */
export const spoken = (code) => code.replaceAll("_", " ");

/** Text that a spreadsheet would run as a formula gets a quote before it. An object stands for a number's digits.
 * @param {(string | number | {toString(): string} | null)[][]} rows */
export function csv(rows) {
  const cell = (/** @type {(typeof rows)[0][0]} */ value) => {
    if (typeof value !== "string") return value ?? "";
    return `"${/^(\s*[=+\-@]|[\t\r])/.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
  };
  return rows.map((row) => `${row.map(cell).join(",")}\n`).join("");
}
