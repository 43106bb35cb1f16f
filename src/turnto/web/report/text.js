// A section's text, as its author wrote it.

import { h } from "../dom.js";

const BLOCKS = { heading: "h4", quote: "blockquote", verbatim: "pre" };
const STYLES = { emphasis: "em", strong: "strong", code: "code", rule: "code" };

export function plainText(body) {
  const paragraphs = body.flatMap((block) => block.rows?.flat() ?? [block.runs ?? []]);
  return paragraphs.map(wordsOf).join(" ").replace(/\s+/g, " ").trim();
}

/** `link(target, label)` makes a link. The first place where `quote` stands is marked. */
export function drawText(body, link, quote) {
  const inline = (runs) => {
    const start = quote ? wordsOf(runs).indexOf(quote) : -1;
    const marked = start < 0 ? [0, 0] : [start, start + quote.length];
    if (start >= 0) quote = "";
    let offset = 0;
    return runs.map((run) => {
      const { text, styles = [], to = "" } = typeof run === "string" ? { text: run } : run;
      const [from, until] = marked.map((edge) => Math.max(0, edge - offset));
      offset += text.length;
      const middle = text.slice(from, until);
      const words = middle ? [text.slice(0, from), h("mark", {}, middle), text.slice(until)] : text;
      const styled = styles.reduce((inner, style) => h(STYLES[style], {}, inner), words);
      return to ? link(to, styled) : styled;
    });
  };
  return body.map((block) => {
    if (block.kind === "again") return h("p", { class: "aside" }, `The same name is used again (${block.where}):`);
    if (block.kind === "picture") return h("p", { class: "aside" }, "A picture", block.runs[0] && `: ${block.runs[0]}`);
    if (block.kind === "table") return h("table", {}, block.rows.map((row) => h("tr", {}, row.map((cell) => h("td", {}, inline(cell))))));
    return h(BLOCKS[block.kind] ?? "p", { class: block.kind }, inline(block.runs));
  });
}

function wordsOf(runs) {
  return runs.map((run) => run.text ?? run).join("");
}
