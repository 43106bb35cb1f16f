// Buttons and forms that wait for the server, and say why if it refuses.

import { fill, h } from "../dom.js";
import { iconButton } from "../icons.js";
import { Refusal } from "./server.js";

export const complaint = h("div", { class: "complaint", role: "alert" });

export function complain(message) {
  fill(complaint, message && [h("p", {}, message), iconButton("close", "Dismiss", () => complain(null))]);
}

export async function attempt(element, work) {
  if (element.getAttribute("aria-busy")) return;
  element.setAttribute("aria-busy", "true");
  complain(null);
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    complain(error.message);
  } finally {
    element.removeAttribute("aria-busy");
  }
}

export function action(label, work, attributes = {}) {
  const button = h("button", { ...attributes, onclick: () => attempt(button, work) }, label);
  return button;
}

/** One field and its button. `work` is given what was typed. */
export function prompt(hint, verb, work, attributes = {}) {
  const input = h("input", { ...attributes, placeholder: hint, "aria-label": hint, required: true, autocomplete: "off", spellcheck: "false" });
  const button = h("button", {}, verb);
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(button, () => work(input.value));
  };
  return h("form", { class: "prompt", onsubmit }, input, button);
}

export function waiting(words) {
  return h("p", { class: "with-icon muted" }, h("span", { class: "spinner" }), words);
}
