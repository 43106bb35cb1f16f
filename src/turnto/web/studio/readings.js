// Each sentence of a section, beside what it was taken to mean.

import { fill, h } from "../dom.js";
import { get } from "./server.js";

export function drawReadings(section, language) {
  const element = h("div");
  get("/readings", { section }).then(
    (sentences) => sentences.length && fill(element, h("h3", {}, "How it was read"), h("ul", { class: "readings" }, sentences.map((each) => drawSentence(each, language)))),
    () => {}, // A save has just removed the section, or the studio has stopped: either is shown elsewhere.
  );
  return element;
}

function drawSentence({ text, kind, rule }, language) {
  if (kind === "story" && !rule) return h("li", { class: "story" }, h("p", { lang: language }, text), h("span", { class: "label" }, "story"));
  return h(
    "li",
    { class: kind },
    text && h("p", { lang: language }, text),
    kind === "unread" && h("span", { class: "label warning" }, "not understood"),
    rule ? h("pre", {}, rule) : kind === "rule" && h("span", { class: "label" }, "read with the rules around it"),
  );
}
