import { clamp } from "./elements.js";

/** @import { Point } from "./elements.js" */

/** @typedef {{ left: number, top: number, width: number, height: number }} Box In units of one cell's side. */

/** In CSS pixels to a cell: the most that a whole board is drawn at, and the most that zooming gives. */
const LARGEST_FIT = 88;
const LARGEST_ZOOM = 176;
/** A long, thin board is stretched to this many pixels, so that it can be seen and pointed at. */
const THINNEST_BOARD = 16;
/** The pixels kept clear around a board, for the outline of a cell at its edge. */
const BOARD_MARGIN = 4;

/** Which part of a board is on the screen, and how large. */
export class Camera {
  /** The screen's, in CSS pixels. */
  width = 1;
  height = 1;
  /** @type {Box} */
  box = { left: 0, top: 0, width: 1, height: 1 };
  /** @type {number | null} Pixels to a unit, or null while the whole board is fitted to the screen. */
  zoom = null;
  center = { x: 0, y: 0 };
  /** Pixels to a unit along each axis. They differ only for a thin board. */
  scale = { x: 1, y: 1 };

  /**
   * @param {Box} box
   * @param {number} width
   * @param {number} height
   */
  frame(box, width, height) {
    Object.assign(this, { box, width, height });
    this.settle();
  }

  get fit() {
    const across = Math.max(this.width - 2 * BOARD_MARGIN, 1) / this.box.width;
    const down = Math.max(this.height - 2 * BOARD_MARGIN, 1) / this.box.height;
    return Math.min(across, down, LARGEST_FIT);
  }

  get isClosest() {
    return this.zoom === LARGEST_ZOOM;
  }

  /** Lets no edge of the board come further into the screen than it is when the board is fitted. */
  settle() {
    const { box, fit } = this;
    if (this.zoom !== null && this.zoom <= fit * 1.001) this.zoom = null;
    /** @type {(center: number, start: number, length: number) => { center: number, scale: number }} */
    const along = (center, start, length) => {
      const fitted = Math.max(fit, THINNEST_BOARD / length);
      const scale = Math.max(this.zoom ?? fit, fitted);
      const half = (length / 2) * (fitted / scale);
      return { center: clamp(center, start + half, start + length - half), scale };
    };
    const x = along(this.center.x, box.left, box.width);
    const y = along(this.center.y, box.top, box.height);
    this.center = { x: x.center, y: y.center };
    this.scale = { x: x.scale, y: y.scale };
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    return { x: (x - this.center.x) * this.scale.x + this.width / 2, y: (y - this.center.y) * this.scale.y + this.height / 2 };
  }

  /** @param {Point} pixel */
  toBoard({ x, y }) {
    return { x: (x - this.width / 2) / this.scale.x + this.center.x, y: (y - this.height / 2) / this.scale.y + this.center.y };
  }

  /** @param {Point} pixels How far the board moves. */
  pan({ x, y }) {
    this.center = { x: this.center.x - x / this.scale.x, y: this.center.y - y / this.scale.y };
    this.settle();
  }

  /**
   * @param {number} factor
   * @param {Point} pixel What is under it stays there.
   */
  zoomBy(factor, pixel = { x: this.width / 2, y: this.height / 2 }) {
    const point = this.toBoard(pixel);
    this.zoom = Math.min((this.zoom ?? this.fit) * factor, LARGEST_ZOOM);
    this.settle();
    const moved = this.toScreen(point);
    this.pan({ x: pixel.x - moved.x, y: pixel.y - moved.y });
  }

  /**
   * Pans just enough to show the cell that has this centre.
   * @param {Point} point
   */
  reveal(point) {
    const { x, y } = this.toScreen(point);
    const across = Math.min(this.scale.x * 1.5, this.width / 2);
    const down = Math.min(this.scale.y * 1.5, this.height / 2);
    this.pan({ x: clamp(x, across, this.width - across) - x, y: clamp(y, down, this.height - down) - y });
  }
}
