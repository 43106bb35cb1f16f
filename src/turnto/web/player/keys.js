// Play from the keyboard. A book's own keys win over the player's.

import { isNumbered } from "./asking.js";

/** `shortcuts` maps a letter, or "Backspace", to what it does. `current()` is the game, or null on the cover. */
export function keyHandler(root, current, shortcuts) {
  let digits = "";
  return (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.altKey || target.closest("dialog, textarea, select, input:not([type=checkbox])")) return;
    const game = current();
    const buttons = [...root.querySelectorAll("button.choice")];
    const typed = digits;
    digits = "";
    let action = null;
    if (event.ctrlKey || event.metaKey) action = key === "z" && shortcuts.Backspace;
    else if (game) {
      const keys = game.choices.map((option) => option.key ?? "");
      const own = keys.includes(key) ? keys.indexOf(key) : keys.findIndex((one) => one.toLowerCase() === key.toLowerCase());
      if (own >= 0) action = () => buttons[own].click();
      else if (/^\d$/.test(key) && isNumbered(game)) {
        const number = Number(typed + key);
        // With ten choices or more, a 1 may be the start of 12: Enter takes it as it stands.
        if (number >= 1 && number * 10 <= buttons.length) digits = typed + key;
        action = () => buttons[number - 1]?.[digits ? "focus" : "click"]();
      } else if (/^Arrow/.test(key)) action = arrowAction(key, buttons, target);
      else if (key === "Enter" && buttons.length === 1 && !target.matches("button, input, summary")) action = () => buttons[0].click();
      // Even when its choice is closed, a book's key must not undo a move.
      else if (!game.program.keys.has(key.toLowerCase())) action = shortcuts[key.length === 1 ? key.toLowerCase() : key];
    }
    if (!action) return;
    event.preventDefault();
    action();
  };
}

/** Up and down scroll the story until a choice has the focus. */
function arrowAction(key, buttons, target) {
  const at = buttons.indexOf(target);
  const step = key === "ArrowDown" || key === "ArrowRight" ? 1 : -1;
  if (at >= 0) return () => buttons.at((at + step) % buttons.length).focus();
  const inView = buttons.length > 0 && buttons[0].getBoundingClientRect().bottom <= window.innerHeight;
  return key === "ArrowDown" && inView && (() => buttons[0].focus());
}
