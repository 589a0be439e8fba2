// What one can do with an answer: link to it, pin it, and say whether it is right.
import { button, element } from "./elements.js";
import { alarm, form, having } from "./parts.js";

/** It holds the question alone, and asks it as whoever opens it. @param {string} question */
export const linkTo = (question) => `#q=${encodeURIComponent(question)}`;

/** @param {import("./types.js").Visit} visit @param {import("./types.js").Answer} answer @param {boolean} pinned
 * @param {(pinned: boolean) => void} onPin */
export function actionsView({ api, me }, answer, pinned, onPin) {
  const said = having(element("span", "small"), { role: "status" });
  const below = element("div", "opened");
  const complain = (/** @type {unknown} */ error) => below.replaceChildren(alarm(error));

  const link = having(element("a", "quiet", "Copy link"), { href: linkTo(answer.question) });
  link.addEventListener("click", async (event) => {
    event.preventDefault();
    try {
      await navigator.clipboard.writeText(link.href);
      said.textContent = "Copied. It asks again, as whoever opens it.";
    } catch {
      const address = having(element("input", ""), { value: link.href, readonly: "", "aria-label": "Link" });
      below.replaceChildren(address);
      address.select();
    }
  });

  const pin = button("quiet", "Pin", async () => {
    const pins = pin.ariaPressed !== "true";
    await api.post("history", { change: pins ? "pin" : "unpin", ids: [answer.turn] }).then(() => {
      pin.ariaPressed = String(pins);
      said.textContent = pins ? "It is on your board." : "";
      onPin(pins);
    }, complain);
  });
  pin.ariaPressed = String(pinned);

  const marks = (me.is_site ? [] : [true, false]).map((right) =>
    button("quiet", right ? "Right" : "Wrong", () => {
      const comment = having(element("input", ""), {
        "aria-label": "Comment",
        placeholder: right ? "Anything to add?" : "What is wrong?",
        maxlength: "500",
      });
      const send = () => api.post("feedback", { turn: answer.turn, right, comment: comment.value });
      const thank = () => (below.replaceChildren(), (said.textContent = "Sent to whoever keeps the mart."));
      send().then(() => {
        marks.forEach((mark, at) => (mark.ariaPressed = String(right === (at === 0))));
        below.replaceChildren(
          form("row", () => send().then(thank, complain), comment, element("button", "quiet", "Send")),
        );
        comment.focus();
      }, complain);
    }),
  );
  for (const mark of marks) mark.ariaPressed = "false";
  const canPin = answer.outcome === "answered" && answer.sql !== null && answer.turn !== null && !answer.approval;
  return element("div", "opened", element("div", "row", link, canPin && pin, ...marks, said), below);
}
