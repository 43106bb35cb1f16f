// The ways in which the map can be shaded.

import { percent } from "../words.js";

export const VISITS = "Visits in random play";
const MANDATORY = "Every winner passes";

const HEAT = [
  [0.5, "heat-4", "half of games or more"],
  [0.1, "heat-3", "10% or more"],
  [0.01, "heat-2", "1% or more"],
  [0, "heat-1", "under 1%"],
];

export function stoppedEarly({ stopped, games }) {
  return stopped > 0 && `${percent(stopped / games)} of the games stopped early, at something unread, missing or computed.`;
}

export function layersOf(check, visits) {
  const marking = (name, sections) => ({ name, glow: new Map(sections.map((section) => [section, "marked"])) });
  const layers = check.acts.map((act) => marking(`Read in ${act.name}`, act.sections));
  if (check.builds?.mandatory.length) layers.unshift(marking(MANDATORY, check.builds.mandatory));
  if (visits) {
    const seen = Object.entries(visits.shares).filter(([, share]) => share > 0);
    const glow = new Map(seen.map(([section, share]) => [section, HEAT.find(([least]) => share >= least)[1]]));
    layers.unshift({ name: VISITS, glow, scale: HEAT.map(([, name, meaning]) => [name, meaning]), caveat: stoppedEarly(visits) });
  }
  return layers;
}
