// Puts the page of rollouts together.
import { element } from "./elements.js";
import { counted } from "./format.js";
import { episodes, martlet, methods } from "./rollout_data.js";
import { episodeList } from "./rollout_episodes.js";
import { acrossMethods, byDifficulty, measures, methodCard, trainingCurves } from "./rollout_figures.js";

const taskCount = new Set(episodes.map((episode) => episode.task)).size;
const about = [counted(methods.length, "method"), counted(taskCount, "task"), counted(episodes.length, "episode")];

/** @param {import("./elements.js").Child[]} panels */
const columns = (panels) => panels.some(Boolean) && element("div", "columns", ...panels);

document.body.append(
  element(
    "main",
    "stack",
    element(
      "header",
      "",
      element("p", "kicker", `Martlet ${martlet} environment`),
      element("h1", "", "Rollouts"),
      element("p", "lead", about.join(" · ")),
    ),
    element("div", "cards methods", ...methods.map(methodCard)),
    methods.some((method) => method.tasks < taskCount) &&
      element("p", "alarm", "The methods did not all play the same tasks, so their figures may not compare."),
    columns(measures.map(acrossMethods)),
    columns(measures.map(byDifficulty)),
    columns(trainingCurves()),
    episodeList(),
  ),
);
