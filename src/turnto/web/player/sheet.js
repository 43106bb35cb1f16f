// The character sheet, as in `play/sheet.py`.

import { spelt } from "./game.js";
import { HELD } from "./program.js";

const visible = (program) => [...program.variables.values()].filter((variable) => !variable.hidden);

export function plainValue(value, variable, program) {
  if (Array.isArray(value)) return value.map((item) => plainValue(item, variable, program));
  if (variable.kind === "word") return spelt(value, "word", program);
  return variable.kind === "truth" || HELD.has(variable.role) ? Boolean(value) : value;
}

export function sheetValues({ program, state, counters }) {
  const scores = visible(program).filter(({ role }) => role === "stat" || role === "state");
  const values = new Map([...scores.map((one) => [one.name, plainValue(state.get(one.name), one, program)]), ...counters]);
  for (const { name, label, role } of visible(program)) {
    if (HELD.has(role)) values.set(values.has(label) ? name : label, Boolean(state.get(name)));
  }
  return Object.fromEntries(values);
}

export function sheetOf({ program, state, counters, section }) {
  const boxes = program.variables.get(`ticks:${section}`);
  const shown = visible(program);
  const score = (variable) => {
    const { name, label, kind, ceiling, capped, high } = variable;
    const value = state.get(name);
    const text = [value].flat().map((item) => spelt(item, kind, program)).join(", ") || "none";
    const most = ceiling ? state.get(ceiling) : capped && high;
    return { name, label, text, ...(most > 0 && { most, share: Math.max(0, Math.min(1, value / most)) }) };
  };
  return {
    scores: [
      ...shown.filter(({ role }) => role === "stat").map(score),
      ...[...counters].map(([name, count]) => ({ name, label: name.replaceAll("_", " "), text: String(count) })),
      ...(boxes ? [score({ ...boxes, label: "Boxes ticked here" })] : []),
    ],
    lists: [...HELD]
      .filter(([role]) => shown.some((variable) => variable.role === role))
      .map(([role, heading]) => [heading, shown.filter((one) => one.role === role && state.get(one.name))]),
  };
}

export function adjustable({ program, pause }) {
  return pause.names
    .map((name) => program.variables.get(name))
    .filter(({ role }) => role === "stat" || role === "state" || HELD.has(role))
    .filter(({ kind, length, hidden }) => kind !== "word" && length === undefined && !hidden);
}
