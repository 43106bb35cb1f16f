// Pan and zoom, by mouse, touch or keys.

const CLOSEST = 2.5;
const EDGE = 44; // Room for the controls that lie over the map.
const DRAG = 5; // Pixels that a pointer may slip and still click.
const KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** `x` and `y` are where the map's corner is on the screen. `onMove` is called at most once a frame. */
export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  world = { width: 1, height: 1 };
  dragged = false;
  #pointers = new Map();
  #frame = 0;

  constructor(element, onMove) {
    this.element = element;
    this.onMove = onMove;
    element.addEventListener("pointerdown", (event) => this.#press(event));
    element.addEventListener("pointermove", (event) => this.#drag(event));
    for (const name of ["pointerup", "pointercancel"]) {
      addEventListener(name, (event) => this.#pointers.delete(event.pointerId));
    }
    element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    element.addEventListener("keydown", (event) => this.#key(event));
  }

  /** False while the map is hidden. */
  measure() {
    const { clientWidth, clientHeight } = this.element;
    if (clientWidth) [this.width, this.height] = [clientWidth, clientHeight];
    return clientWidth > 0;
  }

  /** The part of the map that is on the screen. */
  get window() {
    const { x, y, width, height, scale } = this;
    return { x: -x / scale, y: -y / scale, width: width / scale, height: height / scale };
  }

  scaleToFit({ width, height }) {
    return Math.min((this.width - 30) / width, (this.height - 30) / height, 1.15);
  }

  fit(area = { x: 0, y: 0, ...this.world }) {
    this.centre(area.x + area.width / 2, area.y + area.height / 2, this.scaleToFit(area));
  }

  centre(x, y, scale = this.scale) {
    this.move(this.width / 2 - x * scale, this.height / 2 - y * scale, scale);
  }

  /** Put a point as near the centre as can be done without showing much beyond the map's edge. */
  bringIn(x, y, scale = this.scale) {
    const corner = (point, screen, world) => {
      const spare = screen - world * scale;
      return spare > 0 ? spare / 2 : Math.max(Math.min(screen / 2 - point * scale, EDGE), spare - EDGE);
    };
    this.move(corner(x, this.width, this.world.width), corner(y, this.height, this.world.height), scale);
  }

  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const farthest = Math.min(this.scaleToFit(this.world), 0.5, this.scale);
    const scale = Math.min(Math.max(this.scale * factor, farthest), CLOSEST);
    this.move(x - ((x - this.x) * scale) / this.scale, y - ((y - this.y) * scale) / this.scale, scale);
  }

  /** Some of the map always stays in sight. */
  move(x, y, scale = this.scale) {
    const within = (at, screen, world) => Math.min(Math.max(at, 80 - world * scale), screen - 80);
    this.x = within(x, this.width, this.world.width);
    this.y = within(y, this.height, this.world.height);
    this.scale = scale;
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.onMove();
    });
  }

  pointOnMap(event) {
    const { x, y } = this.#at(event);
    return { x: (x - this.x) / this.scale, y: (y - this.y) / this.scale };
  }

  #at(event) {
    const corner = this.element.getBoundingClientRect();
    return { x: event.clientX - corner.left, y: event.clientY - corner.top };
  }

  #press(event) {
    if (event.button > 1) return;
    this.dragged = false;
    this.#pointers.set(event.pointerId, this.#at(event));
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    const now = this.#at(event);
    if (!this.dragged && distance(before, now) < DRAG) return;
    this.dragged = true;
    // Not on the press, since a captured pointer clicks the whole map rather than a box.
    this.element.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== now);
    if (other) this.zoom(distance(now, other) / (distance(before, other) || 1), other.x, other.y);
    else this.move(this.x + now.x - before.x, this.y + now.y - before.y);
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaMode ? 30 : 1;
    const { x, y } = this.#at(event);
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.move(this.x - event.deltaX * pixels, this.y);
    // A pinch on a trackpad arrives as small turns of the wheel, with Control held.
    else this.zoom(Math.exp(Math.max(-0.4, Math.min(0.4, -event.deltaY * pixels * (event.ctrlKey ? 0.01 : 0.002)))), x, y);
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in KEYS) this.move(this.x + 90 * KEYS[event.key][0], this.y + 90 * KEYS[event.key][1]);
    else if (event.key === "+" || event.key === "=") this.zoom(1.3);
    else if (event.key === "-") this.zoom(1 / 1.3);
    else if (event.key === "0") this.fit();
    else return;
    event.preventDefault();
  }
}

function distance(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y);
}
