// The player beside the map. After a save, it takes the same choices through the new text.

import { fill, h } from "../dom.js";
import { mount } from "../player/player.js";
import { Refusal as GameRefusal } from "../player/program.js";
import { waiting } from "./controls.js";
import { Refusal, get } from "./server.js";

export class Playing {
  #player = null;
  #data = null;
  #turn = 0;

  constructor(workspace) {
    this.workspace = workspace;
    this.element = workspace.addPane("play", "Play", () => this.#data || this.#start(this.#resumption()));
  }

  /** `start` is `{ replay }`, `{ route }` or `{ section }`. */
  playFrom(start) {
    this.workspace.select(null);
    this.#start({ ...start, focus: true });
    this.workspace.open("play");
  }

  bookChanged(isAnother) {
    this.#data = null;
    this.#turn++;
    if (isAnother) this.#player = null;
    if (!this.element.hidden) this.#start(this.#resumption());
  }

  #resumption() {
    return this.#player ? { history: this.#player.history() } : {};
  }

  async #start(options) {
    const turn = ++this.#turn;
    if (!this.#player) fill(this.element, waiting("Setting the game up…"));
    try {
      const data = await (this.#data ??= get("/player"));
      if (turn !== this.#turn) return;
      this.#player = mount(this.element, data, { ...options, onSection: (section, trail) => this.#follow(section, trail) });
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof GameRefusal)) throw error;
      if (turn === this.#turn) fill(this.element, h("h2", {}, "Play"), h("p", {}, `The book cannot be played yet. ${error.message}`));
    }
  }

  #follow(section, trail) {
    const { workspace } = this;
    if (section === null) return;
    workspace.map.trace({ caption: trail.length > 1 ? "Your way so far" : "", route: trail });
    if (workspace.selected !== null && workspace.showsMap) workspace.select(section);
    else {
      workspace.map.flowchart.select(section);
      workspace.map.flowchart.reveal(section);
    }
  }
}
