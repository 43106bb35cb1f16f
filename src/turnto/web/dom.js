// Make elements. Children are nodes or text, so a book's words can never become markup.

/** `h("button", { class: "quiet", onclick }, "Go")`. Attributes and children that are false or null are left out. */
export function h(tag, attributes, ...children) {
  return fill(withAttributes(document.createElement(tag), attributes), children);
}

export function svg(tag, attributes, ...children) {
  return fill(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}

/** Replace an element's children. Lists of children may be nested. */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (present(child)) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

export function download(name, blob) {
  const address = URL.createObjectURL(blob);
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (!present(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The page's policy forbids the style attribute, but not the same properties set one by one.
    else if (name === "style") for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

function present(value) {
  return value !== false && value !== null && value !== undefined;
}
