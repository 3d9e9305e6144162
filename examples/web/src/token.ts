import { setToken } from "./api";
import { element } from "./dom";
import { words } from "./words";

/** Shows a form in `place` until a token is entered. A real app gets one from its own backend. */
export function askForToken(place: HTMLElement, why: string): Promise<void> {
  const input = element("input", { type: "password", required: true, autocomplete: "off" });
  const form = element(
    "form",
    { className: "card" },
    element("p", { role: "alert" }, why),
    element("label", {}, words.token, input),
    element("button", { className: "primary" }, words.useToken),
  );
  place.prepend(form);
  input.focus();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      setToken(input.value);
      form.remove();
      resolve();
    };
  });
}
