// A game under way: how it began, and the ways of bringing it to a given place.

import { seeded } from "./dice.js";
import { asksForSection, choiceTexts, isOver, numbered, picked } from "./moves.js";
import { Refusal, characterNamed } from "./program.js";
import { resume } from "./resume.js";
import { parseSave, saveText } from "./saves.js";
import { Session } from "./session.js";

const UNASKED_MOVES = 10_000;

export class Sitting {
  /** The options are `mount`'s. What cannot be replayed is left, and `notice` says so. */
  constructor(program, options = {}) {
    const { history, replay, route, section } = options;
    const { save, seed = Math.floor(Math.random() * 1e9), rolls = [] } = { ...options, ...replay, ...history };
    Object.assign(this, { program, notice: "", moved: false, ahead: section ? [section] : (route ?? []) });
    this.settings = options.settings ?? {};
    if (save) this.load(save, options.name);
    else {
      this.origin = { seed, rolls };
      this.session = Session.begin(program, seeded(seed), rolls);
    }
    this.before = this.session.made.length;
    try {
      if (history) history.moves.forEach((move) => this.session.do(move));
      else if (replay) this.script(replay);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.notice = "The book has changed, so the choices could be replayed only as far as this.";
    }
    if (history || replay) this.ahead = [];
    this.follow();
  }

  get game() {
    return this.session.game;
  }

  load(text, name = "This file") {
    const save = parseSave(text, name);
    const words = (value) => String(value).toLowerCase();
    for (const [setting, value] of Object.entries(save.settings)) {
      if (Object.hasOwn(this.settings, setting) && words(this.settings[setting]) === words(value)) continue;
      throw new Refusal(`${name} was played with ${setting}=${value}, and this copy of the game is not.`);
    }
    Object.assign(this, resume(this.program, save, name), { origin: { save: text } });
  }

  do(move) {
    this.session.do(move);
    this.notice = "";
    this.follow();
  }

  /** Plays as `turnto play --build --choices` does. */
  script({ build, choices = [] }) {
    for (const choice of [...choices, null]) {
      for (let count = 0; count < UNASKED_MOVES; count++) {
        const { is } = this.game.pause;
        if (is === "Unread") this.session.do({ changes: {} });
        else if (is === "Pick" && build) this.session.do(picked(characterNamed(this.program, build)));
        else break;
      }
      if (choice === null || isOver(this.game)) return;
      const later = /^turn(?: to)? (.+)/i.exec(choice);
      const turn = later?.[1] ?? (asksForSection(this.game) ? String(choice) : null);
      this.session.do(turn === null ? numbered(this.game, Number(choice)) : { turn });
    }
  }

  /** Takes the links that lead along a route, and skips to where none does. It waits for the game's setup. */
  follow() {
    if (!this.game.arrival) return;
    const { session } = this;
    const route = this.ahead.filter((section) => this.program.sections.has(section));
    this.ahead = [];
    let next = 0;
    const advance = (entered) => entered.forEach((section) => (next += section === route[next] ? 1 : 0));
    advance(this.game.trail);
    while (next < route.length) {
      const [section, { length }] = [route[next], this.game.trail];
      const link = this.game.choices.find((option) => option.link === section);
      const taken = link && session.attempt({ choice: link.name });
      if (!taken || !this.game.trail.slice(length).includes(section)) {
        if (taken) session.undo();
        if (!session.attempt({ skip: section })) return;
        this.notice = "Some of the way here was skipped, so the sheet may lack what a reader would have.";
      }
      advance(this.game.trail.slice(length));
    }
  }

  /** Behind the point at which a game was loaded, its history starts afresh. */
  undo() {
    const undone = this.session.undo();
    if (this.session.made.length < this.before) {
      this.origin = { save: this.save() };
      this.before = this.session.made.length;
    }
    this.notice = "";
    return undone;
  }

  save() {
    return saveText(this.session, this.settings);
  }

  history() {
    return { ...this.origin, moves: this.session.made.slice(this.before).map(({ move }) => move) };
  }

  /** What `turnto play` needs to come here, or null if it could not. */
  replay() {
    const { made } = this.session;
    const byHand = ({ move }) => "skip" in move || Object.keys(move.changes ?? {}).length;
    if (this.origin.save || made.some(byHand)) return null;
    const build = made.find((one) => one.build)?.build ?? null;
    return { ...this.origin, build, choices: made.filter((one) => one.typed).map((one) => one.typed) };
  }

  get choices() {
    return choiceTexts(this.game);
  }
}
