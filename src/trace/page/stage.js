import { Camera } from "./camera.js";
import { clamp, make } from "./elements.js";
import { Flat } from "./flat.js";
import { followGestures, offset } from "./gestures.js";
import { inks, watchTheme } from "./theme.js";

/** @import { Point } from "./elements.js" */
/** @import { Volume } from "./volume.js" */

const ZOOM_STEP = 1.6;
const PAN_STEP = 80;
/** A sketch is replaced by the finished picture once nothing has changed for this long. */
const SKETCH_MILLISECONDS = 160;
/** A cell is zoomed to at least this many pixels when the reader is taken to it. */
const READABLE_CELL = 22;

/** @type {Map<string, Point>} */
export const ARROWS = new Map([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);

/** A board that can be zoomed, panned and pointed at. It fills the element that it is given. */
export class Stage {
  camera = new Camera();
  /** @type {Flat | Volume | null} */
  figure = null;
  /** The cell to mark as a fault's, or -1. */
  fault = -1;
  /** @type {{ pixel: Point } | { cell: number } | null} What the pointer is over, or the cell that keys have chosen. */
  pointed = null;
  /** @type {{ press(pixel: Point): void, drag(from: Point, to: Point): void } | null} What a drag does, if it does not pan. */
  tool = null;
  /** What else the button that fits the board puts back. */
  onReset = () => {};
  #isDue = false;
  #finishing = 0;

  /** @param {HTMLElement} room */
  constructor(room) {
    this.room = room;
    this.canvas = make("canvas", { className: "board", role: "img" });
    // Outlines have a canvas of their own, so that moving the pointer does not redraw a large board.
    this.marks = make("canvas", { className: "marks", ariaHidden: "true" });
    this.tip = make("div", { className: "tip", role: "status", hidden: true });
    /** @type {(text: string, ariaLabel: string, key: string, onclick: () => void) => HTMLButtonElement} */
    const button = (text, ariaLabel, key, onclick) => make("button", { type: "button", ariaLabel, title: `${ariaLabel} (${key})`, onclick }, text);
    this.zoomOut = button("−", "Zoom out", "-", () => this.zoom(1 / ZOOM_STEP));
    this.zoomIn = button("+", "Zoom in", "+", () => this.zoom(ZOOM_STEP));
    /** For the owner to place among its controls, where it covers no cell. */
    this.buttons = make("span", { className: "joined" }, this.zoomOut, button("Fit", "Fit the board", "0", () => this.reset()), this.zoomIn);
    room.append(this.canvas, this.marks, this.tip);

    followGestures(this.canvas, {
      hover: (pixel) => this.point(pixel && { pixel }),
      press: (pixel) => this.tool?.press(pixel),
      drag: (from, to) => (this.tool ? this.tool.drag(from, to) : this.pan(offset(from, to))),
      pan: (by) => this.pan(by),
      zoom: (factor, around) => this.zoom(factor, around),
    });
    new ResizeObserver(() => this.draw()).observe(room);
    watchTheme(() => this.draw());
  }

  /**
   * @param {Flat | Volume | null} figure
   * @param {string} description
   */
  show(figure, description) {
    if (figure?.constructor !== this.figure?.constructor) this.camera.zoom = null;
    this.figure = figure;
    this.canvas.ariaLabel = description;
    this.draw();
  }

  /** Many changes within one frame of the screen are drawn once. */
  drawSoon() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => this.#isDue && this.draw());
  }

  draw(maySketch = true) {
    this.#isDue = false;
    clearTimeout(this.#finishing);
    const { camera, figure, room } = this;
    if (room.clientWidth === 0 || room.clientHeight === 0) return;
    const pen = this.clear(this.canvas);
    if (figure !== null) {
      camera.frame(figure.box, room.clientWidth, room.clientHeight);
      if (figure.draw(pen, camera, maySketch)) this.#finishing = window.setTimeout(() => this.draw(false), SKETCH_MILLISECONDS);
    }
    // While a drag has nothing to do, a finger may scroll the page.
    room.classList.toggle("draggable", camera.zoom !== null || this.tool !== null);
    this.zoomOut.ariaDisabled = `${camera.zoom === null}`;
    this.zoomIn.ariaDisabled = `${camera.isClosest}`;
    this.drawMarks();
  }

  /**
   * Gives a pen that works in CSS pixels.
   * @param {HTMLCanvasElement} canvas
   */
  clear(canvas) {
    const width = Math.round(this.room.clientWidth * devicePixelRatio);
    const height = Math.round(this.room.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    return pen;
  }

  /** @param {Point} pixel */
  cellAt(pixel) {
    const isInside = pixel.x >= 0 && pixel.x < this.camera.width && pixel.y >= 0 && pixel.y < this.camera.height;
    return isInside && this.figure !== null ? this.figure.cellAt(this.camera.toBoard(pixel)) : -1;
  }

  /** The cell that is pointed at, or -1. */
  get cell() {
    if (this.pointed === null) return -1;
    if ("pixel" in this.pointed) return this.cellAt(this.pointed.pixel);
    return this.figure?.has(this.pointed.cell) ? this.pointed.cell : -1;
  }

  /** @param {Stage["pointed"]} pointed */
  point(pointed) {
    this.pointed = pointed;
    this.drawMarks();
  }

  drawMarks() {
    const pen = this.clear(this.marks);
    const { camera, figure, cell, tip } = this;
    tip.hidden = cell < 0;
    if (figure === null) return;
    const { paper, text, fault } = inks();
    /** @type {(color: string, width: number) => void} */
    const stroke = (color, width) => {
      Object.assign(pen, { lineJoin: "round", lineWidth: width + 2.5, strokeStyle: paper }).stroke();
      Object.assign(pen, { lineWidth: width, strokeStyle: color }).stroke();
    };
    const outline = (/** @type {number} */ marked) => {
      pen.beginPath();
      for (const face of figure.outline(marked)) {
        const corners = face.map((corner) => camera.toScreen(corner));
        pen.moveTo(corners[0].x, corners[0].y);
        for (const { x, y } of corners) pen.lineTo(x, y);
        pen.closePath();
      }
    };
    if (figure.has(this.fault)) {
      outline(this.fault);
      // A ring finds a cell that is too small to be seen by its outline.
      if (camera.scale.x < READABLE_CELL / 2) {
        const { x, y } = camera.toScreen(figure.center(this.fault));
        pen.moveTo(x + 16, y);
        pen.arc(x, y, 16, 0, 2 * Math.PI);
      }
      stroke(fault, 3);
    }
    if (cell < 0) return;
    outline(cell);
    stroke(text, 1.75);

    const lines = figure.cells.describe(cell).join("\n");
    if (tip.textContent !== lines) tip.textContent = lines;
    const corner = this.room.getBoundingClientRect();
    const center = camera.toScreen(figure.center(cell));
    const clear = Math.min(camera.scale.y / 2, 40) + 10;
    const above = corner.y + center.y - clear - tip.offsetHeight;
    tip.style.left = `${clamp(corner.x + center.x + clear - 4, 4, document.documentElement.clientWidth - tip.offsetWidth - 4)}px`;
    tip.style.top = `${above >= 4 ? above : corner.y + center.y + clear + 12}px`;
  }

  /** @param {Point} by */
  pan(by) {
    this.camera.pan(by);
    this.drawSoon();
  }

  /**
   * Gives whether anything changed.
   * @param {number} factor
   * @param {Point} [around]
   */
  zoom(factor, around) {
    const before = this.camera.zoom;
    this.camera.zoomBy(factor, around);
    this.drawSoon();
    return this.camera.zoom !== before;
  }

  reset() {
    this.camera.zoom = null;
    this.onReset();
    this.draw();
  }

  /**
   * Brings a cell into view at a size that can be read, and points at it.
   * @param {number} cell
   */
  visit(cell) {
    const { camera, figure } = this;
    if (!figure?.has(cell)) return;
    camera.zoom = Math.max(camera.zoom ?? 0, READABLE_CELL);
    camera.center = figure.center(cell);
    this.pointed = { cell };
    this.draw();
  }

  /**
   * Points at a neighbouring cell, or at first at the one in the middle of the screen.
   * @param {Point} step
   */
  walk(step) {
    const { camera, figure } = this;
    if (!(figure instanceof Flat)) return;
    const cell = this.cell >= 0 ? figure.beside(this.cell, step) : Math.max(figure.cellAt(camera.center), figure.first);
    this.pointed = { cell };
    camera.reveal(figure.center(cell));
    this.draw();
  }

  /**
   * The keys that every board has. Gives whether this is one.
   * @param {KeyboardEvent} event
   */
  press({ key, shiftKey }) {
    const arrow = ARROWS.get(key);
    if (arrow && shiftKey) this.pan({ x: -arrow.x * PAN_STEP, y: -arrow.y * PAN_STEP });
    else if (key === "+" || key === "=") this.zoom(ZOOM_STEP, this.pointedPixel());
    else if (key === "-" || key === "_") this.zoom(1 / ZOOM_STEP, this.pointedPixel());
    else if (key === "0") this.reset();
    else if (key === "Escape" && this.pointed !== null) this.point(null);
    else return false;
    return true;
  }

  pointedPixel() {
    if (this.figure === null || this.pointed === null || this.cell < 0) return undefined;
    return "pixel" in this.pointed ? this.pointed.pixel : this.camera.toScreen(this.figure.center(this.cell));
  }
}
