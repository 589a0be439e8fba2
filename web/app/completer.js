// The question box, which offers whole questions as one types.
import { element } from "./elements.js";
import { having } from "./parts.js";

/** @param {import("./api.js").Api} api @param {() => void} submit is called once a question has been picked */
export function completer(api, submit) {
  const list = having(element("ul", ""), { id: "completions", role: "listbox", "aria-label": "Questions" });
  const box = having(element("input", ""), {
    "aria-label": "Your question",
    "aria-autocomplete": "list",
    "aria-controls": list.id,
    role: "combobox",
    autocomplete: "off",
    enterkeyhint: "send",
  });
  let chosen = -1;
  let looking = new AbortController();

  /** @param {number} index -1 for none */
  function mark(index) {
    chosen = index;
    [...list.children].forEach((item, at) => (item.ariaSelected = String(at === index)));
    if (index < 0) box.removeAttribute("aria-activedescendant");
    else box.setAttribute("aria-activedescendant", list.children[index].id);
  }

  /** @param {string[]} questions */
  function show(questions) {
    list.replaceChildren(
      ...questions.map((text, at) => having(element("li", "", text), { id: `completion-${at}`, role: "option" })),
    );
    list.hidden = questions.length === 0;
    box.ariaExpanded = String(!list.hidden);
    mark(-1);
  }

  function close() {
    looking.abort();
    show([]);
  }

  box.addEventListener("input", () => {
    looking.abort();
    const { signal } = (looking = new AbortController());
    mark(-1);
    if (!box.value.trim()) return close();
    api.get(`complete?text=${encodeURIComponent(box.value.slice(0, 300))}`, signal).then(
      ({ completions }) => signal.aborted || show(completions),
      () => signal.aborted || close(),
    );
  });
  box.addEventListener("keydown", (event) => {
    const count = list.children.length;
    if (["ArrowDown", "ArrowUp"].includes(event.key) && count > 0) {
      event.preventDefault();
      mark(event.key === "ArrowDown" ? (chosen + 1) % count : (Math.max(chosen, 0) + count - 1) % count);
    } else if (["Enter", "Escape"].includes(event.key)) {
      if (event.key === "Enter" && chosen >= 0) box.value = list.children[chosen].textContent ?? "";
      close();
    }
  });
  box.addEventListener("blur", close);
  // Before the box loses the focus, and the list goes.
  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (!(event.target instanceof HTMLLIElement)) return;
    box.value = event.target.textContent ?? "";
    close();
    submit();
  });
  close();
  api.get("complete").catch(() => {}); // has the caller's values read before the first key
  return { box, field: element("div", "completer", box, list) };
}
