// What only the author knows, and the answers given so far.

import { download, h } from "../dom.js";
import { icon } from "../icons.js";
import { paged } from "../report/findings.js";
import { counted } from "../words.js";
import { action, prompt } from "./controls.js";
import { post, request } from "./server.js";

export function answerButton(answer) {
  return action(answer.label, () => post("/answer", { answers: [answer] }), { title: answer.line });
}

export function drawQuestions(workspace, opened, paging) {
  const { questions, findings, answers } = workspace.check;
  const allAtOnce = (code, key, label) => {
    const alike = questions.filter((question) => findings[question.finding].code === code);
    const all = alike.flatMap((question) => question.answers.filter((answer) => answer.key === key && !answer.table));
    return all.length > 2 && action(`All ${all.length} ${label}`, () => post("/answer", { answers: all }));
  };
  const save = async () => download(opened.answers, await (await request("/answers")).blob());
  return [
    h("h2", {}, "Questions"),
    questions.length
      ? h("p", { class: "muted" }, "Only you know these. The ones that open most of the book come first.")
      : h("p", { class: "all-clear" }, icon("done"), "There is nothing to ask."),
    paged(questions, (question) => drawQuestion(workspace, question, findings[question.finding]), paging),
    h("div", { class: "buttons" }, allAtOnce("dead-end", "deaths", "sections that stop are deaths"), allAtOnce("unread", "accept", "sentences are rules, for the reader to apply")),
    answers.length > 0 && [
      h("h3", {}, "Your answers"),
      h("ul", { class: "answers" }, answers.map(drawAnswer)),
      opened.mode === "watched"
        ? h("p", { class: "muted small" }, `They are kept in ${opened.answers}.`)
        : [
            action("Download the answers", save),
            h("p", { class: "muted small" }, "They are lost when the studio stops. Keep the download beside your manuscript, or drop it here with the book next time."),
          ],
    ],
  ];
}

function drawQuestion(workspace, { text, answers, typed, opens }, finding) {
  const { section, quote, message, code } = finding;
  const speaksForItself = quote && ["secret-link", "dead-end", "unread"].includes(code);
  const candidates = ["secret-link", "no-win"].includes(code) ? answers.filter(({ key, table }) => table || key !== "accept") : [];
  return h(
    "li",
    { class: "asked", "data-code": code, tabindex: -1 },
    h("h3", {}, text, code === "secret-link" && opens > 1 && h("span", { class: "label" }, `opens ${counted(opens, "section")}`)),
    speaksForItself ? h("blockquote", { lang: workspace.book.language }, quote) : h("p", {}, message),
    h("div", { class: "buttons" }, answers.map(answerButton)),
    typed && prompt(typed.label, "Answer", (value) => post("/answer", { answers: [{ ...typed, value }] })),
    h(
      "p",
      { class: "refs muted small" },
      (section !== null || candidates.length > 0) && "Read",
      section !== null && h("button", { class: "ref", onclick: () => workspace.follow(finding) }, section),
      candidates.map(({ value }) => workspace.link(value)),
    ),
  );
}

function drawAnswer(answer) {
  const withdraw = () => post("/answer", { answers: [answer], withdraw: true });
  return h("li", {}, h("span", {}, answer.label), action("Take back", withdraw, { class: "quiet", "aria-label": `Take back: ${answer.label}` }));
}
