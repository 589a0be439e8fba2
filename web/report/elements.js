// The only makers of elements. A string that they are given becomes a text node, so no value is ever markup.

/** @typedef {Node | string | false | null} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child !== false && child !== null));
  return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Node[]} children */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {string} className @param {Child} label @param {(event: MouseEvent) => unknown} action */
export function button(className, label, action) {
  const made = element("button", className, label);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

/** A table that scrolls by itself where it is too wide. The first cell of each row heads it.
 * @param {string} className @param {string[]} header @param {Child[][]} rows */
export function table(className, header, rows) {
  const line = (/** @type {Child[]} */ [first, ...rest]) =>
    element("tr", "", element("th", "", first), ...rest.map((cell) => element("td", "", cell)));
  const head = element("thead", "", element("tr", "", ...header.map((name) => element("th", "", name))));
  return element("div", "scroll", element("table", className, head, element("tbody", "", ...rows.map(line))));
}

/** @param {string} name @param {string | Blob} content */
export function download(name, content) {
  const link = element("a", "");
  link.download = name;
  link.href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content], { type: "text/csv" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}
