// Buttons that make a file, and download it.

import { download, fill, h } from "../dom.js";
import { counted } from "../words.js";
import { action } from "./controls.js";
import { Refusal, post } from "./server.js";

const EDITIONS = [
  ["pdf", "PDF", "Set for print"],
  ["epub", "EPUB", "For e-readers"],
  ["html", "Web game", "One page that plays"],
  ["docx", "Word", "For an editor or a designer"],
  ["md", "Markdown", "Plain text to work on"],
];
const PAPERS = [
  ["map-pdf", "Map to print", "A PDF, over several sheets"],
  ["map-svg", "Map picture", "One SVG file"],
  ["report", "Report", "The findings beside the map"],
  ["comments", "Word comments", "A copy with each finding in its margin"],
];

export class Publishing {
  #options = { shuffle: false, proof: false, keep_layout: false };
  #result = h("div", { role: "status", class: "made" });

  forget() {
    fill(this.#result);
  }

  draw({ check, book }) {
    const errors = check.findings.filter((finding) => finding.severity === "error").length;
    const isWord = /\.docx$/i.test(book.file);
    if (!isWord) this.#options.keep_layout = false;
    return [
      h("h2", {}, "Publish"),
      errors > 0 && h("p", { class: "fault error" }, `The book has ${counted(errors, "error")}, so only a proof copy can be made.`),
      this.#option("shuffle", "Shuffle the sections", "Gives them new numbers, and changes every link to match."),
      this.#option("proof", "Make a proof copy", "Prints the findings in the text, and allows errors."),
      isWord && this.#option("keep_layout", "Keep my Word layout", "The Word file is your own, with only its order and numbers changed."),
      h("h3", {}, "For readers"),
      this.#products(EDITIONS),
      this.#result,
      h("h3", {}, "For you"),
      this.#products(PAPERS.filter(([kind]) => isWord || kind !== "comments")),
    ];
  }

  #option(name, label, meaning) {
    const box = h("input", { type: "checkbox", checked: this.#options[name], onchange: () => (this.#options[name] = box.checked) });
    return h("label", { class: "option" }, box, h("span", {}, label, h("small", {}, meaning)));
  }

  #products(all) {
    return h("div", { class: "products" }, all.map(([kind, name, use]) => action([h("strong", {}, name), " ", h("span", {}, use)], () => this.#make(kind))));
  }

  async #make(kind) {
    fill(this.#result);
    const { files, notes } = await post("/publish", { kind, ...this.#options }).catch((error) => {
      throw error instanceof Refusal ? new Refusal(error.message.replace("add --proof", 'tick "Make a proof copy"')) : error;
    });
    const save = ([name, encoded]) => download(name, new Blob([bytesOf(encoded)]));
    const [first, ...others] = files;
    save(first);
    fill(
      this.#result,
      h("p", {}, h("strong", {}, first[0]), " has been downloaded."),
      notes.map((note) => h("p", {}, note)),
      others.length > 0 && [h("p", {}, "To check that copy later, keep these with it:"), h("div", { class: "buttons" }, others.map((file) => h("button", { onclick: () => save(file) }, file[0])))],
    );
  }
}

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
