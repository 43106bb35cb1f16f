// The index of keywords, things and skills.

import { fill, h } from "../dom.js";

const GROUPS = { keyword: "Keywords", thing: "Things", skill: "Skills" };
const USES = { given: "Given", tested: "Tested", lost: "Lost" };

export function drawIndex(workspace, index) {
  if (!index?.length) {
    const why = index ? "No keywords, things or skills were found in this book." : "The index is being made.";
    return [h("h2", {}, "Index"), h("p", { class: "muted" }, why)];
  }
  const list = h("div");
  const draw = (wanted) => {
    const entries = index.filter(({ name, wordings }) => [name, ...wordings].join().toLowerCase().includes(wanted.toLowerCase()));
    const groups = Object.entries(GROUPS).map(([kind, title]) => [title, entries.filter((entry) => entry.kind === kind)]);
    fill(list, groups.map(([title, own]) => own.length > 0 && [h("h3", {}, title), h("ul", { class: "index" }, own.map((entry) => drawEntry(workspace, entry)))]));
  };
  draw("");
  const hint = "Find a keyword or thing";
  return [h("h2", {}, "Index"), h("input", { type: "search", class: "wide", placeholder: hint, "aria-label": hint, oninput: (event) => draw(event.target.value) }), list];
}

function drawEntry(workspace, entry) {
  const { name: label, kind, wordings, given, tested, lost } = entry;
  const marked = [...given, ...tested, ...lost].filter((section) => section !== null);
  const remark = kind !== "skill" && !given.length ? "never given" : !tested.length && "never tested";
  const place = (section) => (section === null ? h("span", {}, "at the start") : workspace.link(section));
  const uses = h("div");
  const ontoggle = ({ target }) => {
    if (!target.open) return;
    fill(uses, Object.entries(USES).map(([use, name]) => entry[use].length > 0 && h("p", { class: "refs small" }, h("span", { class: "use" }, name), entry[use].map(place))));
    if (wordings.length) uses.append(h("p", { class: "muted small" }, `Also called: ${wordings.join(", ")}`));
    if (workspace.showsMap) workspace.trace({ caption: `Where ${label} is given, tested or lost`, marked });
  };
  const summary = h("summary", {}, h("span", {}, label), remark ? h("span", { class: "label warning" }, remark) : h("span", { class: "muted small" }, `${given.length} given, ${tested.length} tested`));
  return h("li", {}, h("details", { name: "index", ontoggle }, summary, uses));
}
