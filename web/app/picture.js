// Saves a chart as a PNG, by painting what the browser has laid out: boxes, lines, dots and words.
import { download } from "./elements.js";

const [margin, lineHeight, sharpness] = [20, 22, 2];

/** @param {CanvasRenderingContext2D} pen @param {SVGGeometryElement} drawn @param {CSSStyleDeclaration} style */
function paintShape(pen, drawn, style) {
  const box = drawn.getBoundingClientRect();
  const path = new Path2D();
  if (drawn instanceof SVGCircleElement)
    path.arc(box.x + box.width / 2, box.y + box.height / 2, drawn.r.baseVal.value, 0, 2 * Math.PI);
  if (drawn instanceof SVGLineElement) path.rect(box.x, box.y + box.height / 2, box.width, 0);
  for (const point of drawn instanceof SVGPolylineElement ? drawn.points : []) {
    const { x, y } = point.matrixTransform(drawn.getScreenCTM() ?? undefined);
    path.lineTo(x, y);
  }
  pen.setLineDash(style.strokeDasharray === "none" ? [] : [4, 4]);
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [style.fill, style.stroke, parseFloat(style.strokeWidth)];
  if (drawn instanceof SVGCircleElement) pen.fill(path);
  if (style.stroke !== "none") pen.stroke(path);
}

/** @param {CanvasRenderingContext2D} pen @param {Text} text @param {Element} parent @param {CSSStyleDeclaration} style */
function paintText(pen, text, parent, style) {
  const range = new Range();
  range.selectNode(text);
  const box = range.getBoundingClientRect();
  pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  pen.fillStyle = parent instanceof SVGElement ? style.fill : style.color;
  const room = style.overflowX === "hidden" ? parent.getBoundingClientRect().width : Infinity;
  let words = text.data;
  while (words.length > 1 && pen.measureText(words).width > room + 1) words = `${words.slice(0, -2)}…`;
  if (box.width > 0) pen.fillText(words, box.x, box.y + box.height / 2);
}

/** @param {CanvasRenderingContext2D} pen @param {Element} drawn */
function paint(pen, drawn) {
  const style = getComputedStyle(drawn);
  if (style.display === "none" || drawn instanceof SVGTitleElement) return;
  const { x, y, width, height } = drawn.getBoundingClientRect();
  pen.globalAlpha = Number(style.opacity);
  pen.fillStyle = style.backgroundColor;
  pen.fillRect(x, y, width, height);
  if (drawn instanceof SVGGeometryElement) paintShape(pen, drawn, style);
  for (const child of drawn.childNodes) {
    if (child instanceof Element) paint(pen, child);
    if (child instanceof Text) paintText(pen, child, drawn, style);
  }
}

/** @param {HTMLElement} chart @param {string[]} captions the title, and the notes that must go with it
 * @param {string} name */
export function savePicture(chart, captions, name) {
  const scrolled = [...chart.querySelectorAll(".scroll")];
  for (const part of scrolled) part.scrollTo(0, 0);
  const box = chart.getBoundingClientRect();
  const width = Math.max(box.width, ...scrolled.map((part) => part.scrollWidth));
  const top = margin + captions.length * lineHeight + 8;
  const canvas = new OffscreenCanvas((width + 2 * margin) * sharpness, (box.height + top + margin) * sharpness);
  const pen = /** @type {CanvasRenderingContext2D} */ (/** @type {unknown} */ (canvas.getContext("2d")));
  const page = getComputedStyle(chart);
  pen.fillStyle = page.getPropertyValue("--card");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(sharpness, sharpness);
  [pen.textBaseline, pen.fillStyle] = ["middle", page.color];
  captions.forEach((caption, at) => {
    pen.font = `${at === 0 ? "600 15px" : "13px"} ${page.fontFamily}`;
    pen.fillText(caption, margin, margin + (at + 0.5) * lineHeight, width);
  });
  pen.translate(margin - box.x, top - box.y);
  paint(pen, chart);
  canvas.convertToBlob().then((picture) => download(name, picture));
}
