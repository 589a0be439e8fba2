// Puts the page together.
import { cases, manifest, summary } from "./data.js";
import { element } from "./elements.js";
import { counted } from "./format.js";
import {
  allFigures,
  beforeAndAfter,
  causes,
  differences,
  gates,
  headline,
  limits,
  passRates,
  records,
  resultsBy,
} from "./overview.js";
import { Questions } from "./questions.js";

const questions = new Questions();
const showQuestions = questions.show.bind(questions);
const suiteName = summary.suite.split("/").slice(-2).join("/");
const mostRuns = Math.max(...summary.arms.map((arm) => arm.runs));
const about = [
  counted(cases.length, "question"),
  counted(summary.arms.length, "arm"),
  counted(mostRuns, "run"),
  `${manifest.started_at.slice(0, 16).replace("T", " ")} UTC`,
];

/** @param {import("./elements.js").Child[]} panels */
function columns(...panels) {
  return panels.some(Boolean) && element("div", summary.arms.length > 4 ? "columns single" : "columns", ...panels);
}
/** @param {import("./elements.js").Child[]} panels */
const stacked = (...panels) => panels.some(Boolean) && element("div", "stack", ...panels);

function comparisons() {
  const paired = differences();
  if (!paired) return [columns(stacked(passRates(), causes(showQuestions)), allFigures())];
  return [
    columns(passRates(), paired),
    columns(causes(showQuestions), stacked(allFigures(), beforeAndAfter(showQuestions))),
  ];
}

document.title = `${suiteName} · Martlet evaluation`;
document.body.append(
  element(
    "main",
    "stack",
    element(
      "header",
      "",
      element("p", "kicker", `Martlet ${manifest.martlet} evaluation`),
      element("h1", "", suiteName),
      element("p", "lead", about.join(" · ")),
    ),
    headline(),
    limits(),
    gates(),
    ...comparisons(),
    columns(
      resultsBy("tag", showQuestions),
      stacked(resultsBy("split", showQuestions), resultsBy("role", showQuestions)),
    ),
    questions.element,
    records(),
  ),
);
