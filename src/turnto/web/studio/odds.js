// The odds of the book and of its fights.

import { h } from "../dom.js";
import { meter, table } from "../report/builds.js";
import { VISITS, stoppedEarly } from "../report/layers.js";
import { number, percent } from "../words.js";
import { waiting } from "./controls.js";

const MOST_ROWS = 12;
const STOPS = {
  time: "The studio gives this a few seconds. turnto solve can take longer.",
  memory: "The studio gives this little memory. turnto solve can take more.",
};

export function drawOdds(workspace, { odds, fights, visits, work }) {
  const place = (section) => section !== null && workspace.link(section);
  const rows = (title, head, all, cells) => all?.length > 0 && [h("h3", {}, title), table(head, all.map(cells))];
  return [
    h("h2", {}, "Odds"),
    work && waiting(odds ? "Working them out again…" : "Working them out…"),
    odds?.refusal && h("p", { class: "muted" }, odds.refusal),
    odds && !odds.refusal && bestPlay(odds),
    rows("The first choice", ["Choice", "Wins"], odds?.first_choices, (each) => [each.choice, between(each)]),
    odds?.first_choices?.[0]?.upper < odds?.lower - 0.001 && h("p", { class: "muted small" }, "Dice come first: this is the likeliest first choice, averaged over how they fall."),
    rows("Fights for a fresh character, worst first", ["In", "Foe", "Won"], fights, (each) => [place(each.section), each.foe, each.upper - each.lower > 0.999 ? (each.unread ? "not understood" : "no time") : between(each)]),
    rows("Where best play loses", ["In", "How", "Games"], odds?.losses?.slice(0, MOST_ROWS), (each) => [place(each.section), each.text || each.outcome, percent(each.share)]),
    rows("Never worth taking", ["In", "Choice"], odds?.never_worth_taking, (each) => [place(each.section), each.choice]),
    visits && [
      h("h3", {}, "Random play"),
      h("p", {}, `Choosing at random won ${number(visits.wins)} of ${number(visits.games)} games. `, stoppedEarly(visits)),
      h("div", { class: "buttons" }, h("button", { onclick: () => workspace.shadeBy(VISITS) }, "Shade the map by visits")),
    ],
  ];
}

function bestPlay(odds) {
  const isOpen = odds.lower < 0.0005 && odds.upper > 0.9995;
  return [
    h("p", { class: "headline" }, isOpen ? "The odds of winning are not known." : ["Best play wins ", h("strong", {}, between(odds)), " of games."]),
    !isOpen && meter(odds.lower, odds.upper - odds.lower),
    odds.build && h("p", {}, `The best character is ${odds.build.replaceAll(",", ", ")}.`),
    odds.unread && odds.value === null && h("p", { class: "muted" }, "Play can meet something unread, missing or computed. Answering the questions narrows the range."),
    odds.stopped && h("p", { class: "muted" }, STOPS[odds.stopped]),
  ];
}

function between({ lower, upper }) {
  const [least, most] = [percent(lower), percent(upper)];
  return least === most || upper - lower < 1e-9 ? percent(upper > 1 - 1e-9 ? 1 : lower) : `${least} to ${most}`;
}
