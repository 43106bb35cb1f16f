// The flowchart on the screen. Only the pieces in sight are in the document, so a long book moves as a short one does.

import { fill, h, svg } from "../dom.js";
import { Camera } from "./camera.js";
import { at, badgeCorner, blocks, drawBadge, drawBox, drawDetail, drawHeading, drawLines, drawSketch, indexed, meets, stack } from "./drawing.js";
import { Overview } from "./overview.js";

const LEGIBLE = 0.36;
const COMFORTABLE = 0.85;

export class Flowchart {
  chart = null;
  faults = new Map();
  #folded = new Set();
  #selected = null;
  #route = [];
  #glow = new Map();
  #pending = null; // A move that waits for the map to be on the screen.
  #markers = [];
  #boost = 0;
  #isFirst = true;
  #paintedScale = 0;

  /** `onSelect(section)` hears of a click, and `describe(section)` gives a box's tooltip. */
  constructor({ onSelect, describe }) {
    this.layers = Object.fromEntries(
      ["glow", "pieces", "route", "selection", "markers", "headings"].map((name) => [name, svg("g", { class: `layer-${name}` })]),
    );
    this.world = svg("g", {}, Object.values(this.layers));
    this.element = h(
      "div",
      { class: "flowchart", tabindex: 0, role: "group", "aria-label": "Flowchart. The arrow keys move it, and plus and minus zoom." },
      svg("svg", { class: "chart" }, this.world),
    );
    this.camera = new Camera(this.element, () => this.#paint());
    this.overview = new Overview(this.camera);
    this.element.addEventListener("click", (event) => {
      const section = this.camera.dragged ? undefined : this.#sectionAt(event);
      if (section !== undefined) onSelect(section, event.target.closest(".jump, .entry") !== null);
    });
    this.element.addEventListener("pointerover", (event) => {
      const section = event.target.closest("[data-section]")?.dataset.section;
      this.element.title = section === undefined ? "" : describe(section);
    });
    new ResizeObserver(() => this.#whenShown(this.#pending ?? (() => this.camera.zoom(1)))).observe(this.element);
  }

  /** A new chart of the same book keeps the selected section where it is on the screen. */
  show(chart) {
    const anchor = this.#centreOf(this.#selected);
    const first = this.#isFirst;
    this.#isFirst = false;
    this.chart = indexed(chart);
    fill(this.layers.pieces);
    this.#arrange();
    const moved = this.#centreOf(this.#selected);
    const { camera } = this;
    if (first) this.#whenShown(() => this.#openAtStart());
    else if (anchor && moved) camera.move(camera.x + (anchor.x - moved.x) * camera.scale, camera.y + (anchor.y - moved.y) * camera.scale);
  }

  /** The next chart is another book's. */
  forget() {
    this.#isFirst = true;
    this.#folded.clear();
  }

  /** From each section to "error" or "warning". */
  setFaults(faults) {
    this.faults = faults;
    this.#drawMarkers();
  }

  /** From each section to a class, which colours a halo about its box. */
  setGlow(glow) {
    this.#glow = glow;
    this.#drawGlow();
  }

  setRoute(route) {
    this.#route = route;
    this.#drawRoute();
  }

  select(section) {
    this.#selected = section;
    this.#drawSelection();
  }

  /** Bring a section into sight, and stay still if it is there already. */
  reveal(section) {
    this.#unfold([section]);
    this.#whenShown(() => {
      const place = this.#centreOf(section);
      if (!place) return;
      const { x, y, width, height } = this.camera.window;
      const inSight = Math.abs(place.x - x - width / 2) < 0.4 * width && Math.abs(place.y - y - height / 2) < 0.32 * height;
      const needlesslyCut = this.chart.width < width && (x > 0 || x + width < this.chart.width);
      if (this.camera.scale < 0.6) this.camera.bringIn(place.x, place.y, COMFORTABLE);
      else if (!inSight || needlesslyCut) this.camera.bringIn(place.x, place.y);
    });
  }

  frame(sections) {
    this.#unfold(sections);
    this.#whenShown(() => {
      const places = sections.map((section) => this.#centreOf(section)).filter(Boolean);
      if (!places.length) return;
      const [xs, ys] = [places.map((place) => place.x), places.map((place) => place.y)];
      const [x, y] = [Math.min(...xs) - 90, Math.min(...ys) - 90];
      this.camera.fit({ x, y, width: Math.max(...xs) + 90 - x, height: Math.max(...ys) + 90 - y });
    });
  }

  foldAll() {
    const titles = this.chart.panels.map((panel) => panel.title);
    this.#folded = new Set(titles.every((title) => this.#folded.has(title)) ? [] : titles);
    this.#arrange();
    if (this.#folded.size) this.camera.move(0, 12, COMFORTABLE);
    else this.#openAtStart();
  }

  #unfold(sections) {
    const opened = sections.filter((section) => this.#folded.delete(this.chart.boxOf.get(section)?.piece.panel.title));
    if (opened.length) this.#arrange();
  }

  #whenShown(move) {
    this.#pending = move;
    if (!this.chart || !this.camera.measure()) return;
    this.#pending = null;
    move();
  }

  #openAtStart() {
    const { camera } = this;
    if (camera.scaleToFit(camera.world) >= 0.62) return camera.fit();
    const start = this.#centreOf(this.chart.pieces.flatMap((piece) => piece.boxes).find((box) => box.kind === "start").section);
    camera.bringIn(start.x, start.y, COMFORTABLE);
  }

  #centreOf(section) {
    const box = this.#boxInSight(section);
    return box && { x: box.piece.left + box.x, y: box.piece.top + box.y };
  }

  #boxInSight(section) {
    const box = this.chart?.boxOf.get(section);
    return box && !box.piece.panel.folded ? box : undefined;
  }

  /** From afar there are no boxes to click, so the nearest is taken. */
  #sectionAt(event) {
    const box = event.target.closest("[data-section]");
    if (box || this.camera.scale >= LEGIBLE || event.target.closest(".heading")) return box?.dataset.section;
    const point = this.camera.pointOnMap(event);
    let [nearest, least] = [undefined, 20 + 12 / this.camera.scale];
    for (const section of this.chart.boxOf.keys()) {
      const place = this.#centreOf(section);
      const distance = place ? Math.hypot(place.x - point.x, place.y - point.y) : Infinity;
      if (distance < least) [nearest, least] = [section, distance];
    }
    return nearest;
  }

  #arrange() {
    const { chart } = this;
    this.camera.world = { width: chart.width, height: stack(chart, this.#folded) };
    for (const piece of chart.pieces) piece.drawn = null;
    fill(this.layers.pieces);
    fill(this.layers.headings, chart.panels.filter((panel) => panel.title).map((panel) => this.#heading(panel)));
    this.#drawGlow();
    this.#drawRoute();
    this.#drawSelection();
    this.#drawMarkers();
  }

  #heading(panel) {
    const toggle = () => {
      if (!this.#folded.delete(panel.title)) this.#folded.add(panel.title);
      const index = [...this.layers.headings.children].indexOf(heading);
      this.#arrange();
      this.layers.headings.children[index].focus({ preventScroll: true });
    };
    const { margin } = this.chart.spacing;
    const heading = svg(
      "g",
      {
        class: "heading",
        role: "button",
        tabindex: 0,
        "aria-expanded": String(!panel.folded),
        onclick: () => this.camera.dragged || toggle(),
        onkeydown: (event) => (event.key === "Enter" || event.key === " ") && toggle(),
      },
      svg("rect", { x: margin, y: panel.top, width: this.chart.width - 2 * margin, height: 40 }),
      svg("path", { class: "chevron", transform: at(margin + 9, panel.top + 21), d: panel.folded ? "M-3-6l6 6-6 6" : "M-6-3l6 6 6-6" }),
      drawHeading(this.chart, panel, 26),
    );
    return heading;
  }

  #paint() {
    const { camera, chart } = this;
    // A layer of its own is moved without being painted again, but would blur if it were zoomed.
    this.world.style.willChange = camera.scale === this.#paintedScale ? "transform" : "";
    this.#paintedScale = camera.scale;
    this.world.style.transform = `translate(${Math.round(camera.x)}px, ${Math.round(camera.y)}px) scale(${camera.scale})`;
    const draw = camera.scale >= LEGIBLE ? drawDetail : drawSketch;
    const { window } = camera;
    for (const piece of chart.pieces) {
      const wanted = !piece.panel.folded && meets(piece, window) ? draw : null;
      if (piece.drawn === wanted) continue;
      piece.element?.remove();
      piece.drawn = wanted;
      piece.element = wanted && svg("g", { transform: at(piece.left, piece.top) }, draw(chart, piece));
      if (wanted) this.layers.pieces.append(piece.element);
    }
    // Faults, the start and the wins stay large enough to see, however far out the view is.
    const boost = Math.max(1, Math.round(3.2 / camera.scale) / 4);
    if (boost !== this.#boost) {
      this.#boost = boost;
      for (const { element, x, y } of this.#markers) element.setAttribute("transform", `${at(x, y)} scale(${boost})`);
    }
    this.element.classList.toggle("afar", draw === drawSketch);
    this.overview.follow();
  }

  #drawMarkers() {
    const { chart } = this;
    this.#markers = [];
    for (const box of chart.boxOf.values()) {
      if (box.piece.panel.folded || (box.kind !== "start" && box.kind !== "win")) continue;
      const element = drawBox(chart, box);
      element.classList.add("landmark");
      this.#markers.push({ element, ...this.#centreOf(box.section) });
    }
    for (const [section, severity] of this.faults) {
      const box = this.#boxInSight(section);
      if (!box) continue;
      const [x, y] = badgeCorner(chart, box);
      const element = drawBadge(chart, severity);
      element.dataset.section = section;
      this.#markers.push({ element, x, y });
    }
    fill(this.layers.markers, this.#markers.map((marker) => marker.element));
    this.#boost = 0;
    this.overview.draw(chart, this.faults);
    this.camera.zoom(1);
  }

  #drawGlow() {
    const halos = (boxes) =>
      [...groupBy(boxes, (box) => this.#glow.get(box.section))].map(([name, alike]) =>
        svg("path", { class: `glow ${name}`, d: blocks(this.chart, alike, 2) }),
      );
    this.#overlay("glow", this.#boxes([...this.#glow.keys()]), halos);
  }

  #drawRoute() {
    const { linesOf } = this.chart;
    const steps = this.#route.slice(1).flatMap((section, index) => {
      const before = this.#route[index];
      const ways = [...(linesOf.get(before) ?? []), ...(linesOf.get(section) ?? [])];
      return ways.filter((line) => line.targets.includes(section) && (line.source === before || line.source === ""));
    });
    this.#overlay("route", [...new Set(steps), ...this.#boxes(this.#route)], (parts) => this.#traced(parts));
  }

  #drawSelection() {
    const parts = [...(this.chart.linesOf.get(this.#selected) ?? []), ...this.#boxes([this.#selected])];
    this.#overlay("selection", parts, (parts) => this.#traced(parts));
  }

  #traced(parts) {
    const ring = (box) => svg("path", { class: "ring", transform: at(box.x, box.y), d: this.chart.outlines[`${box.kind} ${box.width}`] });
    return [drawLines(parts.filter((part) => part.path)), parts.filter((part) => part.kind).map(ring)];
  }

  #boxes(sections) {
    return [...new Set(sections)].map((section) => this.chart.boxOf.get(section)).filter(Boolean);
  }

  #overlay(layer, parts, draw) {
    const shown = [...groupBy(parts, (part) => part.piece)].filter(([piece]) => !piece.panel.folded);
    fill(this.layers[layer], shown.map(([piece, own]) => svg("g", { transform: at(piece.left, piece.top) }, draw(own))));
  }
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
