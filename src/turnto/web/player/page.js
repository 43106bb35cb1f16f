// A game in one page: the player, with autosave, save files, comments and the reader's settings.

import { download, h } from "../dom.js";
import { openComments } from "./comments.js";
import { confirmThen, openDialog } from "./dialog.js";
import { mount } from "./player.js";
import { Refusal } from "./program.js";
import { LARGEST_SAVE } from "./saves.js";
import { apartFromChoices, eventViews } from "./story.js";

const SETTINGS = [
  ["size", "Text size", [["0.9", "Small"], ["1", "Medium"], ["1.2", "Large"], ["1.5", "Largest"]]],
  ["theme", "Colours", [["", "Automatic"], ["light", "Light"], ["dark", "Dark"]]],
  ["sound", "Sound", [["on", "On"], ["off", "Off"]]],
];
const KEYS = [
  ["1, 2, 3…", "Take a choice. Some have a letter instead."],
  ["↓ and Enter", "Move among the choices, and take one."],
  ["U or Backspace", "Undo."],
  ["C", "Comment on this section."],
  ["M or Esc", "Open this menu."],
];

/** A browser may forbid storage, or run out of it. The game then lasts as long as the page. */
function stored(key, otherwise) {
  let value = otherwise;
  try {
    const found = JSON.parse(localStorage.getItem(key));
    if (found?.constructor === otherwise.constructor) value = found;
  } catch {
    // The value stays as it is.
  }
  const set = (next) => {
    value = next;
    try {
      localStorage.setItem(key, JSON.stringify(next));
      return true;
    } catch {
      return false;
    }
  };
  return { get: () => value, set };
}

function beep() {
  const sound = new AudioContext();
  const [tone, gain] = [new OscillatorNode(sound, { frequency: 880 }), new GainNode(sound, { gain: 0.12 })];
  gain.gain.exponentialRampToValueAtTime(0.001, sound.currentTime + 0.4);
  tone.connect(gain).connect(sound.destination);
  tone.onended = () => sound.close();
  tone.start();
  tone.stop(sound.currentTime + 0.4);
}

export function main(data) {
  const { title } = data.program;
  const fileName = title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").toLowerCase() || "game";
  const autosave = stored(`turnto:game:${title}`, {});
  const comments = stored(`turnto:comments:${title}`, []);
  const settings = stored("turnto:settings", {});
  const setting = (name) => ({ size: "1", theme: "", sound: "on", ...settings.get() })[name];
  let keepsGame = true;

  function applySettings() {
    document.documentElement.style.fontSize = `${100 * setting("size")}%`;
    document.documentElement.dataset.theme = setting("theme");
  }

  function settingView([name, label, values]) {
    const radio = ([value, words]) => {
      const onchange = () => {
        settings.set({ ...settings.get(), [name]: value });
        applySettings();
      };
      return h("label", null, h("input", { type: "radio", name, checked: setting(name) === value, onchange }), " ", words);
    };
    return h("fieldset", { class: "fields" }, h("legend", null, label), values.map(radio));
  }

  function chooseFile() {
    const onchange = async ({ target: { files: [file] } }) => {
      if (file.size > LARGEST_SAVE) player.warn(`${file.name} is too large to be a saved game.`);
      else player.load(await file.text(), file.name);
    };
    h("input", { type: "file", accept: ".json,application/json", onchange }).click();
  }

  function reread(heading, views) {
    openDialog(player.root, heading, () => h("div", { class: "story", lang: data.language }, views));
  }

  function openMenu() {
    const soFar = ({ taken, game }) => [taken && h("p", { class: "taken" }, taken), eventViews(apartFromChoices(game).events.filter(({ is }) => is !== "Drawn"), player.program)];
    const actions = [
      ["Save to a file", () => download(`${fileName}.save.json`, new Blob([player.save()], { type: "application/json" }))],
      ["Load a file", chooseFile],
      ["The story so far", () => reread("The story so far", player.sitting.session.turns.map(soFar))],
      data.introduction.length && ["Introduction", () => reread("Introduction", eventViews(data.introduction, player.program))],
      ["New game", () => confirmThen(player.root, "New game", "This game will be lost, unless you have saved it to a file.", "Start again", () => player.restart())],
    ];
    openDialog(player.root, "Menu", (close) => {
      const button = ([words, action]) => h("button", { onclick: () => [close(), action()] }, words);
      return [
        h("p", { class: "actions" }, actions.filter(Boolean).map(button)),
        h("p", { class: "muted" }, keepsGame ? "Your game is kept in this browser as you play." : "This browser cannot keep your game, so save it to a file before you leave."),
        SETTINGS.map(settingView),
        h("table", { class: "keys" }, h("caption", null, "Keys, unless the game uses them"), KEYS.map(([key, use]) => h("tr", null, h("th", { scope: "row" }, key), h("td", null, use)))),
      ];
    });
  }

  const comment = () => openComments(player, comments, `${fileName}-comments.txt`);
  const options = {
    focus: true,
    tools: [h("button", { class: "quiet", onclick: comment }, "Comment"), h("button", { class: "quiet", onclick: openMenu }, "Menu")],
    shortcuts: { c: comment, m: openMenu, Escape: openMenu },
    onBell: () => setting("sound") === "on" && beep(),
    onSection: () => (keepsGame = autosave.set({ edition: data.edition, history: player.history(), save: player.save() })),
  };

  function start() {
    // A link may name the seed, so that several playtesters meet the same dice.
    const seed = /^#seed=(\d{1,15})$/.exec(location.hash)?.[1];
    const { edition, history, save } = autosave.get();
    const fresh = { cover: true, ...(seed && { seed: Number(seed) }) };
    if (!save || (seed && Number(seed) !== history?.seed)) return mount(document.body, data, { ...options, ...fresh });
    try {
      // The history keeps undo; only the save survives a new edition.
      return mount(document.body, data, { ...options, ...(edition === data.edition ? { history } : { save, name: "Your last game" }) });
    } catch (error) {
      const begun = mount(document.body, data, { ...options, ...fresh });
      begun.warn(error instanceof Refusal ? error.message : "Your last game could not be taken up again.");
      return begun;
    }
  }

  applySettings();
  document.body.classList.add("turnto-page");
  const player = start();
  window.turnto = player;
}
