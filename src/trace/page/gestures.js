/** @import { Point } from "./elements.js" */

/**
 * What a mouse, a pen or fingers mean. Points are in CSS pixels from the surface's corner.
 * @typedef {object} Gestures
 * @property {(point: Point | null) => void} hover
 * @property {(point: Point) => void} press A drag or a tap starts here.
 * @property {(from: Point, to: Point) => void} drag
 * @property {(by: Point) => void} pan By two fingers, another button, or a drag with Shift.
 * @property {(factor: number, around: Point) => boolean} zoom Gives whether anything changed.
 */

/** A finger that has moved less than this may yet be a tap, or the first of two. */
const FINGER_SLOP = 8;
/** The pixels that a wheel's line counts for. */
const WHEEL_LINE = 32;

/** @type {(from: Point, to: Point) => Point} */
export const offset = (from, to) => ({ x: to.x - from.x, y: to.y - from.y });
/** @type {(one: Point, other: Point) => number} */
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
/** @type {(one: Point, other: Point) => Point} */
const midway = (one, other) => ({ x: (one.x + other.x) / 2, y: (one.y + other.y) / 2 });

/**
 * @param {HTMLElement} surface
 * @param {Gestures} gestures
 */
export function followGestures(surface, gestures) {
  /** @type {Map<number, Point>} Where each pointer that is down was last taken to be. */
  const held = new Map();
  /** @type {"undecided" | "drag" | "pan"} */
  let meaning = "undecided";
  const place = (/** @type {MouseEvent} */ event) => offset(surface.getBoundingClientRect(), { x: event.clientX, y: event.clientY });

  surface.onpointerdown = (event) => {
    surface.setPointerCapture(event.pointerId);
    held.set(event.pointerId, place(event));
    if (held.size > 1 || event.button !== 0 || event.shiftKey) meaning = "pan";
    else meaning = event.pointerType === "touch" ? "undecided" : "drag";
    if (meaning === "drag") gestures.press(place(event));
  };

  surface.onpointermove = (event) => {
    const from = held.get(event.pointerId);
    const to = place(event);
    if (event.pointerType !== "touch") gestures.hover(to);
    if (from === undefined) return;
    if (meaning === "undecided") {
      if (apart(from, to) < FINGER_SLOP) return;
      meaning = "drag";
      gestures.press(from);
    }
    if (event.pointerType === "touch") gestures.hover(null);
    held.set(event.pointerId, to);
    const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
    if (other !== undefined) {
      gestures.zoom(Math.max(apart(to, other), 1) / Math.max(apart(from, other), 1), midway(from, other));
      gestures.pan(offset(midway(from, other), midway(to, other)));
    } else if (meaning === "pan") {
      gestures.pan(offset(from, to));
    } else {
      gestures.drag(from, to);
    }
  };

  surface.onpointerup = (event) => {
    if (held.delete(event.pointerId) && meaning === "undecided") {
      gestures.press(place(event));
      gestures.hover(place(event));
    }
  };
  surface.onpointercancel = (event) => held.delete(event.pointerId);
  // A finger that lifts also leaves, and its tip should stay up to be read.
  surface.onpointerleave = (event) => event.pointerType === "touch" || gestures.hover(null);
  surface.oncontextmenu = (event) => event.preventDefault();

  surface.addEventListener(
    "wheel",
    (event) => {
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE);
      // A pinch on a touchpad comes as a wheel with Ctrl, in much smaller steps.
      const factor = 2 ** Math.max(-0.6, Math.min(-pixels / (event.ctrlKey ? 80 : 250), 0.6));
      // Where the board cannot zoom any further, the wheel scrolls the page.
      if (gestures.zoom(factor, place(event)) || event.ctrlKey) event.preventDefault();
    },
    { passive: false },
  );
}
