// Find a section by its name, or by words in it.

import { fill, h } from "../dom.js";
import { counted } from "../words.js";

const MOST_LISTED = 40;

export class Search {
  #found = [];
  #active = 0;
  #entries = null;

  /** `onMatches(sections)` hears of every section that matches, and `onPick(section)` of the one chosen. */
  constructor({ onMatches, onPick }) {
    this.onMatches = onMatches;
    this.onPick = onPick;
    this.input = h("input", {
      type: "search",
      placeholder: "Find a section or words",
      "aria-label": "Find a section or words",
      role: "combobox",
      "aria-controls": "matches",
      "aria-expanded": "false",
      autocomplete: "off",
      oninput: () => this.#search(),
      onfocus: () => this.#search(),
      onblur: () => this.#open(false),
      onkeydown: (event) => this.#key(event),
    });
    this.list = h("div", { id: "matches", role: "listbox", "aria-label": "Matches" });
    this.count = h("p", { class: "muted", role: "status" });
    // The press must not take the focus, or the list would close before the click.
    this.popup = h("div", { class: "matches", hidden: true, onmousedown: (event) => event.preventDefault() }, this.count, this.list);
    this.element = h("div", { class: "search" }, this.input, this.popup);
  }

  /** `textOf(section)` gives a section's words. */
  show(names, textOf) {
    this.#entries = null;
    this.entries = () => (this.#entries ??= names.map((name) => ({ name, text: textOf(name), key: plain(name), words: plain(textOf(name)) })));
  }

  #search() {
    const wanted = plain(this.input.value.trim());
    const rank = ({ key, words }) => (key === wanted ? 0 : key.includes(wanted) ? 1 : words.includes(wanted) ? 2 : 3);
    const ranked = wanted ? this.entries().map((entry) => ({ ...entry, rank: rank(entry) })) : [];
    this.#found = ranked.filter((entry) => entry.rank < 3).sort((one, other) => one.rank - other.rank);
    // A number means that section, not every one with those digits in it.
    const exact = /^\d+$/.test(wanted) && this.#found[0]?.rank === 0;
    this.onMatches(this.#found.slice(0, exact ? 1 : undefined).map((entry) => entry.name));
    fill(this.count, this.#found.length ? counted(this.#found.length, "section") : "No section has those words.");
    fill(this.list, this.#found.slice(0, MOST_LISTED).map((entry, index) => this.#option(entry, index, wanted)));
    this.#activate(0);
    this.#open(wanted !== "");
  }

  #option({ name, text, words, rank }, index, wanted) {
    const start = rank === 2 ? words.indexOf(wanted) : 0;
    const end = rank === 2 ? start + wanted.length : 0;
    const lead = start > 20 ? `…${text.slice(start - 20, start)}` : text.slice(0, start);
    return h(
      "div",
      { role: "option", id: `match-${index}`, onclick: () => this.#pick(index) },
      h("strong", {}, name),
      h("span", {}, lead, end > 0 && h("mark", {}, text.slice(start, end)), text.slice(end, end + 80)),
    );
  }

  #activate(index) {
    const options = [...this.list.children];
    this.#active = Math.max(0, Math.min(index, options.length - 1));
    options.forEach((option, each) => option.setAttribute("aria-selected", String(each === this.#active)));
    options[this.#active]?.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", options[this.#active]?.id ?? "");
  }

  #open(open) {
    this.popup.hidden = !open;
    this.input.setAttribute("aria-expanded", String(open));
  }

  #pick(index) {
    if (!this.#found[index]) return;
    this.#open(false);
    this.onPick(this.#found[index].name);
  }

  #key(event) {
    if (event.key === "Enter") this.#pick(this.#active);
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      this.#open(this.#found.length > 0);
      this.#activate(this.#active + (event.key === "ArrowDown" ? 1 : -1));
    } else return;
    event.preventDefault();
  }
}

/** Without case, accents or curls, and of the same length, so that an offset in it is one in the text. */
function plain(text) {
  return text
    .replace(/[\u00c0-\u024f]/g, (letter) => letter.normalize("NFD")[0])
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .toLowerCase();
}
