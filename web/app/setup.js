// With no mart yet: take a file, confirm what was guessed of it, and go on to ask.
import { button, element } from "./elements.js";
import { alarm, form, having, view } from "./parts.js";

/** @typedef {{text: string, choices: string[]}} Guess */

const endings = ".csv,.tsv,.txt,.xlsx,.xlsm,.json,.jsonl,.parquet,.gz,.sqlite,.db,.duckdb";

/** @param {Guess} guess @param {number} index */
function guessView({ text, choices }, index) {
  const option = (/** @type {string} */ choice, /** @type {number} */ at) =>
    element(
      "label",
      "",
      having(element("input", ""), {
        type: "radio",
        name: String(index),
        value: String(at),
        ...(at === 0 && { checked: "" }),
      }),
      choice,
    );
  return element(
    "div",
    "panel",
    element("fieldset", "", element("legend", "", `${text} Is that right?`), ...choices.map(option)),
  );
}

/** @param {import("./api.js").Api} api @param {() => void} onDone */
export async function setupView(api, onDone) {
  const { max_upload_mb: mostMb } = await api.get("setup");
  const [place, notice] = [element("div", ""), element("div", "opened")];
  const complain = (/** @type {unknown} */ error) => notice.replaceChildren(alarm(error));
  const chooser = having(element("input", ""), { type: "file", accept: endings, "aria-label": "Data file" });
  const limit = element(
    "p",
    "small",
    `Up to ${mostMb} MB. It is saved in the server's folder, with a mart.yaml that says what it means.`,
  );
  const drop = element("div", "panel drop", element("h2", "", "Drop a CSV file or a workbook here"), chooser, limit);

  function invite() {
    chooser.value = "";
    place.replaceChildren(
      view(
        "Start from a file",
        "Martlet reads it, checks its guesses with you, and then takes questions.",
        drop,
        notice,
      ),
    );
  }

  /** @param {{file: string, left_out: string[], guesses: Guess[]}} drafted */
  function confirm({ file, left_out, guesses }) {
    async function send() {
      const given = new FormData(questions);
      await api.post("setup/confirm", { choices: guesses.map((_, at) => Number(given.get(String(at)))) });
      notice.replaceChildren(element("p", "lead", "Opening…"));
      // The same port serves the mart from now on, but this connection is still the setup's.
      for (let tries = 0; tries < 100 && !(await api.get("me").catch(() => null)); ++tries)
        await new Promise((go) => setTimeout(go, 100));
      onDone();
    }
    const buttons = element(
      "div",
      "row",
      element("button", "primary", "Start asking"),
      button("quiet", "Use another file", invite),
    );
    const questions = form("stack", () => send().catch(complain), ...guesses.map(guessView), buttons);
    const lead = guesses.length > 0 ? "These guesses would most change your answers." : "There is nothing to confirm.";
    place.replaceChildren(
      view(
        `About ${file}`,
        lead,
        ...left_out.map((item) => element("p", "finding", `Left out: ${item}`)),
        questions,
        notice,
      ),
    );
  }

  /** @param {File | undefined} file */
  async function take(file) {
    if (!file) return;
    if (file.size > mostMb * 2 ** 20)
      throw new Error(`${file.name} is over ${mostMb} MB. For a larger file, run: martlet init FILE`);
    notice.replaceChildren(element("p", "lead", `Reading ${file.name}…`));
    const drafted = await (
      await api.send("POST", `setup/file?name=${encodeURIComponent(file.name)}`, { body: file })
    ).json();
    notice.replaceChildren();
    confirm(drafted);
  }
  chooser.addEventListener("change", () => take(chooser.files?.[0]).catch(complain));
  drop.addEventListener("dragover", (event) => event.preventDefault());
  drop.addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files[0]).catch(complain);
  });
  invite();
  return place;
}
