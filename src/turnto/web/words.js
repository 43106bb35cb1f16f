// Numbers as people write them.

export function number(value) {
  return value.toLocaleString("en");
}

export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Only what is certain is shown as 0% or 100%. */
export function percent(share) {
  if (share > 0 && share < 0.001) return "under 0.1%";
  if (share < 1 && share > 0.999) return "over 99.9%";
  return `${Number((100 * share).toFixed(1))}%`;
}
