// In a site: scores every case again in this browser, beside its stored verdict.
import { cases } from "./data.js";
import { button, element, table } from "./elements.js";
import { startEngine } from "./engine.js";
import { spoken } from "./format.js";

const rerunStatus = element(
  "p",
  "lead",
  "This browser reads each question, runs its SQL and the gold's, and grades the rows.",
);
const rerunTable = element("div", "");
const rerunButton = button("choice", "Re-run it here", rerun);
/** @type {ReturnType<typeof startEngine> | undefined} */
let rerunEngine;

async function rerun() {
  rerunButton.disabled = true;
  const cells = cases.map(() => element("span", "", "…"));
  const rows = cases.map(({ id, question, attempts }, at) => [id, question, spoken(attempts[0].verdict), cells[at]]);
  rerunTable.replaceChildren(table("words", ["Case", "Question", "Stored", "Here"], rows));
  rerunStatus.textContent = "Loading the engine…";
  const started = performance.now();
  let [passed, same] = [0, 0];
  try {
    rerunEngine ??= startEngine();
    for (const [at, { id, attempts }] of cases.entries()) {
      const { status, text } = await rerunEngine("score", JSON.stringify({ id }));
      const graded = JSON.parse(text);
      if (status !== 200) throw new Error(graded.error);
      const agrees = graded.verdict === attempts[0].verdict;
      cells[at].textContent = agrees
        ? spoken(graded.verdict)
        : `${spoken(graded.verdict)}, which differs: ${graded.detail}`;
      cells[at].className = agrees ? "" : "differs";
      [passed, same] = [passed + Number(graded.passed), same + Number(agrees)];
      rerunStatus.textContent = `Scored ${at + 1} of ${cases.length}…`;
    }
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    rerunStatus.textContent = `${passed} of ${cases.length} passed here, in ${seconds} s. ${same} of ${cases.length} have the stored verdict.`;
  } catch (error) {
    rerunStatus.textContent = `It stopped: ${error instanceof Error ? error.message : error}. A site needs a web server.`;
  }
  rerunButton.disabled = false;
}

rerunStatus.role = "status";
const askLink = element("a", "", "Ask your own question");
askLink.href = "./";
document
  .querySelector("main > header")
  ?.after(
    element(
      "section",
      "panel rerun",
      element("h2", "", "Check it"),
      rerunStatus,
      element("p", "", rerunButton, " ", askLink),
      rerunTable,
    ),
  );
