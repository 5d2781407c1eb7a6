import { reserveCaptions, showCaptions } from "./captions.js";
import { clamp, element, find, reportLines } from "./elements.js";
import { Flat } from "./flat.js";
import { offset } from "./gestures.js";
import { Listing } from "./listing.js";
import { sliceName } from "./recording.js";
import { ARROWS, Stage } from "./stage.js";
import { watchTheme } from "./theme.js";
import { USUAL_ANGLE, Volume, turned } from "./volume.js";

/** @import { Point } from "./elements.js" */
/** @import { Cursor } from "./recording.js" */
/** @import { Angle } from "./volume.js" */

/** The pixels of dragging that a key turns a volume by. */
const TURN_STEP = 20;
const LETTER_ARROWS = new Map(Object.entries({ a: "ArrowLeft", d: "ArrowRight", w: "ArrowUp", s: "ArrowDown" }));

/** The keys that a control needs for itself, when it was reached by the keyboard. */
const OWN_KEYS = Object.entries({
  "button, summary": [" "],
  select: [" ", "ArrowUp", "ArrowDown"],
  "#slice": ["ArrowLeft", "ArrowRight", "Home", "End"],
  "#program, #output, #report": ["ArrowUp", "ArrowDown", "PageUp", "PageDown"],
});

export const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Plays recordings in the markup of `viewer.html`. */
export class Viewer {
  /** @type {Cursor | null} */
  cursor = null;
  /** @type {Listing | null} */
  listing = null;
  slice = 0;
  asVolume = true;
  /** @type {Angle} */
  angle = USUAL_ANGLE;
  /** @type {number | null} Null while paused. */
  timer = null;
  /** Whether the focus was last moved by a pointer, and not by Tab. */
  wasClicked = false;
  stage = new Stage(element("room"));
  scrubber = find("scrubber", HTMLInputElement);
  slider = find("slice", HTMLInputElement);
  speed = find("speed", HTMLSelectElement);

  /** @param {(cursor: Cursor) => void} onFrame */
  constructor(onFrame) {
    this.onFrame = onFrame;
    element("zooming").append(this.stage.buttons);
    this.stage.onReset = () => this.change({ angle: USUAL_ANGLE });
    element("back").onclick = () => this.step(-1);
    element("forward").onclick = () => this.step(1);
    element("play").onclick = () => this.playOrPause();
    element("as-volume").onclick = () => this.change({ asVolume: true });
    element("as-slice").onclick = () => this.change({ asVolume: false });
    element("to-fault").onclick = () => this.goToFault();
    this.scrubber.oninput = () => this.goTo(this.scrubber.valueAsNumber - 1);
    this.slider.oninput = () => this.change({ slice: this.slider.valueAsNumber });
    document.addEventListener("pointerdown", () => (this.wasClicked = true));
    document.addEventListener("keydown", (event) => this.press(event));
    // A tip is placed on the screen and not on the page, so it would be left behind.
    document.addEventListener("scroll", () => this.stage.point(null));
    watchTheme(() => this.show());
  }

  /**
   * @param {Cursor} cursor
   * @param {{ frame: number, slice?: number | null, plays: boolean }} start A slice is shown flat.
   */
  open(cursor, { frame, slice = null, plays }) {
    const { frames, notes, failure } = cursor.data;
    this.cursor = cursor;
    this.listing = new Listing(cursor.data);
    reserveCaptions(cursor.data);
    element("notes").textContent = notes.join("\n");
    this.scrubber.max = `${frames.length}`;
    element("position").style.minWidth = `${2 * `${frames.length}`.length + 2}ch`;
    element("slicing").hidden = frames.every(({ shown }) => shown[0] < 2);
    element("views").hidden = !frames.some(({ isVolume }) => isVolume);
    // Where the page scrolls, the board's room is as tall as the tallest board needs.
    const aspects = frames.map(({ shown, isVolume }) => (isVolume ? 1 : shown[1] / Math.max(shown[2], 1)));
    element("viewer").style.setProperty("--aspect", `${aspects.reduce((tallest, aspect) => Math.max(tallest, aspect), 0.4)}`);

    element("fault").hidden = element("report-part").hidden = failure === null;
    element("fault-title").textContent = element("fault-title").title = failure?.title ?? "";
    element("report").replaceChildren(...reportLines(failure?.report ?? ""));
    element("to-fault").hidden = (failure?.frame ?? null) === null;

    cursor.seek(frame);
    if (slice !== null) Object.assign(this, { asVolume: false, slice: Math.floor(slice / Math.max(cursor.frame.strides[0], 1)) });
    this.goTo(cursor.index, plays);
  }

  /** Forgets how the last recording was being looked at. */
  reset() {
    Object.assign(this, { slice: 0, asVolume: true, angle: USUAL_ANGLE });
    this.stage.camera.zoom = null;
    this.stage.pointed = null;
  }

  get shownSlice() {
    return clamp(this.slice, 0, (this.cursor?.frame.shown[0] ?? 0) - 1);
  }

  get showsVolume() {
    return this.asVolume && this.cursor?.frame.isVolume === true;
  }

  show() {
    const { cursor } = this;
    if (cursor === null) return;
    const position = `${cursor.index + 1} / ${cursor.data.frames.length}`;
    showCaptions(cursor.frame, cursor.data.coloring);
    element("caption").classList.toggle("faulty", cursor.index === cursor.data.failure?.frame);
    this.scrubber.value = `${cursor.index + 1}`;
    this.scrubber.ariaValueText = `${position}: ${cursor.frame.title}`;
    element("position").textContent = position;
    element("play").ariaLabel = this.timer === null ? "Play" : "Pause";
    this.listing?.show(cursor.index);
    this.showSlicing(cursor);
    this.stage.fault = cursor.faultCell();
    this.stage.tool = this.showsVolume ? { press: () => {}, drag: (from, to) => this.turn(offset(from, to)) } : null;
    this.stage.show(this.figure(cursor), `${cursor.frame.title}, ${cursor.frame.detail}`);
  }

  /** @param {Cursor} cursor */
  figure(cursor) {
    const { shown, strides, origin, route } = cursor.frame;
    if (shown[0] === 0) return null;
    const cells = {
      shown,
      route,
      looks: cursor.looks,
      coloring: cursor.data.coloring,
      label: cursor.label.bind(cursor),
      describe: cursor.describe.bind(cursor),
    };
    if (!this.showsVolume) return new Flat(cells, this.shownSlice, [(origin.at(-2) ?? 0) / strides[1], (origin.at(-1) ?? 0) / strides[2]]);
    const volume = new Volume(cells, this.shownSlice, this.angle, (axis, place) => origin[axis] + place * strides[axis]);
    if (cursor.frame.isCutAway) volume.cutAwayFlood();
    return volume;
  }

  /** @param {Cursor} cursor */
  showSlicing(cursor) {
    const { shown } = cursor.frame;
    element("as-volume").ariaPressed = `${this.showsVolume}`;
    element("as-slice").ariaPressed = `${!this.showsVolume}`;
    Object.assign(this.slider, { max: Math.max(shown[0] - 1, 0), value: this.shownSlice });
    const outer = shown[0] === 0 ? [] : cursor.coordinates(this.shownSlice * shown[1] * shown[2]).slice(0, -2);
    const name = outer.length === 0 ? "" : `${this.showsVolume ? "from " : ""}${sliceName(outer)}`;
    element("slice-name").textContent = this.slider.ariaValueText = name;
  }

  /** @param {number} index */
  goTo(index, plays = false) {
    const { cursor } = this;
    if (cursor === null) return;
    clearTimeout(this.timer ?? undefined);
    cursor.seek(index);
    this.timer = null;
    if (plays && cursor.index + 1 < cursor.data.frames.length) {
      this.timer = window.setTimeout(() => this.goTo(cursor.index + 1, true), cursor.frame.milliseconds / Number(this.speed.value));
    }
    this.show();
    this.onFrame(cursor);
  }

  /** @param {number} frames */
  step(frames) {
    this.goTo((this.cursor?.index ?? 0) + frames);
  }

  playOrPause() {
    const { cursor } = this;
    if (cursor !== null) this.goTo(cursor.index + 1 === cursor.data.frames.length ? 0 : cursor.index, this.timer === null);
  }

  goToFault() {
    const { cursor } = this;
    if (cursor === null) return;
    this.goTo(cursor.data.failure?.frame ?? cursor.index);
    const cell = cursor.faultCell();
    if (cell < 0) return;
    const [, rows, columns] = cursor.frame.shown;
    this.change({ asVolume: false, slice: Math.floor(cell / (rows * columns)) });
    this.stage.visit(cell);
  }

  /** @param {Partial<Pick<Viewer, "slice" | "asVolume" | "angle">>} changes */
  change(changes) {
    Object.assign(this, changes);
    this.show();
  }

  /** @param {Point} pixels */
  turn(pixels) {
    if (this.cursor === null) return;
    this.angle = turned(this.angle, pixels);
    this.stage.figure = this.figure(this.cursor);
    this.stage.drawSoon();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, target } = event;
    if (key === "Tab") this.wasClicked = false;
    const viewer = element("viewer");
    if (!(target instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!viewer.checkVisibility() || !(viewer.contains(target) || target.contains(viewer) || target.closest("[data-viewer-keys]"))) return;
    if (!this.wasClicked && OWN_KEYS.some(([control, keys]) => target.matches(control) && keys.includes(key))) return;
    if (!this.stage.press(event) && !this.act(key.length === 1 ? key.toLowerCase() : key)) return;
    event.preventDefault();
    // Firefox lets a menu or a button act on a key whose default was prevented.
    if (this.wasClicked) viewer.focus({ preventScroll: true });
  }

  /**
   * Gives whether the key means anything.
   * @param {string} key
   */
  act(key) {
    const step = ARROWS.get(LETTER_ARROWS.get(key) ?? "");
    const hasSlices = !element("slicing").hidden;
    if (step && this.showsVolume) this.turn({ x: step.x * TURN_STEP, y: step.y * TURN_STEP });
    else if (step) this.stage.walk(step);
    else if (key === " ") this.playOrPause();
    else if (key === "ArrowLeft") this.step(-1);
    else if (key === "ArrowRight") this.step(1);
    else if (key === "PageUp") this.step(-10);
    else if (key === "PageDown") this.step(10);
    else if (key === "Home") this.goTo(0);
    else if (key === "End") this.goTo(Infinity);
    else if (key === "ArrowUp" && hasSlices) this.change({ slice: this.shownSlice - 1 });
    else if (key === "ArrowDown" && hasSlices) this.change({ slice: this.shownSlice + 1 });
    else if (key === "v") this.change({ asVolume: !this.asVolume });
    else if (key === "?") element("keys").togglePopover();
    else return false;
    return true;
  }
}
