import { clamp } from "./elements.js";
import { Look } from "./recording.js";
import { cssColor, inks, pixelColor, theme } from "./theme.js";

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./elements.js" */
/** @import { Coloring } from "./recording.js" */

/**
 * Cells in reading order, with how each is drawn.
 * @typedef {object} Cells
 * @property {number[]} shown Slices, rows and columns.
 * @property {Uint32Array} looks
 * @property {Coloring} coloring
 * @property {number[][]} route
 * @property {(cell: number) => string} label
 * @property {(cell: number) => string[]} describe
 */

/** A cell of at least this many CSS pixels has a gap around it, and room for a dot or a line. */
const DETAILED_SQUARE = 6;
const DETAILED_HEXAGON = 9;
const SMALLEST_TEXT = 8;

const SQUARE = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
/** From the centre to a corner of a hexagon that is one unit wide. */
const RADIUS = 1 / Math.sqrt(3);
const HEXAGON = [[0, -RADIUS], [0.5, -RADIUS / 2], [0.5, RADIUS / 2], [0, RADIUS], [-0.5, RADIUS / 2], [-0.5, -RADIUS / 2]];

/**
 * A cell's paint where it is one block of colour, with no room for a line through it.
 * @param {number} look
 * @param {Coloring} coloring
 */
export const blockPaint = (look, coloring) => (look & Look.onRoute ? coloring.route : look & 255);

/** One slice, as squares or hexagons. */
export class Flat {
  /**
   * @param {Cells} cells
   * @param {number} slice
   * @param {number[]} corner The row and column of the first cell, so that a grid which grows stays where it was.
   */
  constructor(cells, slice, [top, left] = [0, 0]) {
    this.cells = cells;
    this.rows = cells.shown[1];
    this.columns = cells.shown[2];
    this.first = slice * this.rows * this.columns;
    this.isHexagonal = cells.coloring.isAxial;
    /** How far each row is to the right of the one before, and how far below it. */
    this.shear = this.isHexagonal ? 0.5 : 0;
    this.pitch = this.isHexagonal ? 1.5 * RADIUS : 1;
    this.cellHeight = this.isHexagonal ? 2 * RADIUS : 1;
    this.box = {
      left: left + top * this.shear,
      top: top * this.pitch,
      width: this.columns + (this.rows - 1) * this.shear,
      height: this.cellHeight + (this.rows - 1) * this.pitch,
    };
  }

  /** @param {number} cell */
  has(cell) {
    return cell >= this.first && cell < this.first + this.rows * this.columns;
  }

  /** @param {number} cell */
  center(cell) {
    const row = Math.floor((cell - this.first) / this.columns);
    const x = this.box.left + (cell % this.columns) + row * this.shear + 0.5;
    return { x, y: this.box.top + row * this.pitch + this.cellHeight / 2 };
  }

  /**
   * @param {number} cell
   * @returns {Point[][]}
   */
  outline(cell) {
    const { x, y } = this.center(cell);
    return [(this.isHexagonal ? HEXAGON : SQUARE).map(([across, down]) => ({ x: x + across, y: y + down }))];
  }

  /**
   * The cell at a point, or -1. In either tiling it is the one with the nearest centre.
   * @param {Point} point
   */
  cellAt(point) {
    const x = point.x - this.box.left - 0.5;
    const y = point.y - this.box.top - this.cellHeight / 2;
    const [above, below] = [0, 1].map((step) => {
      const row = Math.floor(y / this.pitch) + step;
      const column = Math.round(x - row * this.shear);
      return { row, column, distance: Math.hypot(x - column - row * this.shear, y - row * this.pitch) };
    });
    const { row, column } = above.distance <= below.distance ? above : below;
    const isInside = row >= 0 && row < this.rows && column >= 0 && column < this.columns;
    return isInside ? this.first + row * this.columns + column : -1;
  }

  /**
   * The cell so many rows and columns away, or the last one that way.
   * @param {number} cell
   * @param {Point} step
   */
  beside(cell, step) {
    const row = clamp(Math.floor((cell - this.first) / this.columns) + step.y, 0, this.rows - 1);
    return this.first + row * this.columns + clamp((cell % this.columns) + step.x, 0, this.columns - 1);
  }

  /**
   * @param {CanvasRenderingContext2D} pen In CSS pixels.
   * @param {Camera} camera
   * @returns {boolean} Whether it is only a sketch, which it never is.
   */
  draw(pen, camera) {
    const start = camera.toBoard({ x: 0, y: 0 });
    const end = camera.toBoard({ x: camera.width, y: camera.height });
    const top = clamp(Math.floor((start.y - this.box.top) / this.pitch) - 1, 0, this.rows - 1);
    const bottom = clamp(Math.ceil((end.y - this.box.top) / this.pitch), top + 1, this.rows);
    const left = clamp(Math.floor(start.x - this.box.left - bottom * this.shear), 0, this.columns - 1);
    const right = clamp(Math.ceil(end.x - this.box.left - top * this.shear), left + 1, this.columns);
    if (Math.min(camera.scale.x, camera.scale.y) < (this.isHexagonal ? DETAILED_HEXAGON : DETAILED_SQUARE)) {
      this.drawPixels(pen, camera, { top, bottom, left, right });
      return false;
    }
    const visible = [];
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) visible.push(this.first + row * this.columns + column);
    }
    this.drawCells(pen, camera, visible);
    this.drawLabels(pen, camera, visible);
    this.drawRoute(pen, camera);
    return false;
  }

  /**
   * A pixel for each square and two for each hexagon, so that rows can be half a cell apart. The canvas scales them.
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   * @param {{ top: number, bottom: number, left: number, right: number }} visible
   */
  drawPixels(pen, camera, { top, bottom, left, right }) {
    const { looks, coloring } = this.cells;
    const fills = Uint32Array.from(coloring.themes[theme()], (color) => pixelColor(color.fill));
    const slant = Number(this.isHexagonal);
    const wide = 1 + slant;
    const image = new ImageData((right - left) * wide + (bottom - top - 1) * slant, bottom - top);
    const pixels = new Uint32Array(image.data.buffer);
    for (let row = top; row < bottom; row++) {
      let pixel = (row - top) * (image.width + slant);
      for (let cell = this.first + row * this.columns + left, end = cell + right - left; cell < end; cell++, pixel += wide) {
        pixels[pixel] = pixels[pixel + slant] = fills[blockPaint(looks[cell], coloring)];
      }
    }
    const sheet = new OffscreenCanvas(image.width, image.height);
    sheet.getContext("2d")?.putImageData(image, 0, 0);
    const center = this.center(this.first + top * this.columns + left);
    const { x, y } = camera.toScreen({ x: center.x - 0.5, y: center.y - this.pitch / 2 });
    // Without smoothing, cells that are smaller than a pixel would drop out, and thin lines with them.
    pen.imageSmoothingEnabled = Math.max(camera.scale.x, camera.scale.y) * devicePixelRatio < 1.5;
    pen.imageSmoothingQuality = "high";
    pen.drawImage(sheet, x, y, (image.width / wide) * camera.scale.x, image.height * this.pitch * camera.scale.y);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   * @param {number[]} visible
   */
  drawCells(pen, camera, visible) {
    const { looks, coloring, route } = this.cells;
    const fills = coloring.themes[theme()].map((color) => cssColor(color.fill));
    const ratio = devicePixelRatio;
    const gap = Math.max(Math.round(ratio), 1) / ratio;
    const snapped = (/** @type {number} */ pixels) => Math.round(pixels * ratio) / ratio;
    const { x: width, y: height } = camera.scale;
    for (const cell of visible) {
      const paint = route.length > 0 ? looks[cell] & 255 : blockPaint(looks[cell], coloring);
      const isDot = paint === coloring.vanished && !(looks[cell] & Look.showsValue);
      const { x, y } = camera.toScreen(this.center(cell));
      pen.fillStyle = fills[isDot ? coloring.ground : paint];
      if (this.isHexagonal) {
        pen.beginPath();
        for (const [across, down] of HEXAGON) pen.lineTo(x + across * (width - 1.3), y + down * (height - 1.3));
        pen.fill();
      } else {
        const left = snapped(x - width / 2);
        const top = snapped(y - height / 2);
        pen.fillRect(left, top, snapped(x + width / 2) - left - gap, snapped(y + height / 2) - top - gap);
      }
      if (isDot) {
        pen.fillStyle = fills[paint];
        pen.beginPath();
        pen.arc(x - gap / 2, y - gap / 2, Math.min(width, height) * 0.27, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   * @param {number[]} visible
   */
  drawLabels(pen, camera, visible) {
    const side = Math.min(camera.scale.x, camera.scale.y);
    if (side * 0.5 < SMALLEST_TEXT) return;
    const labels = visible.map(this.cells.label);
    const size = side * Math.min(0.5, 1.35 / labels.reduce((longest, label) => Math.max(longest, label.length), 1));
    if (size < SMALLEST_TEXT) return;
    const colors = this.cells.coloring.themes[theme()];
    Object.assign(pen, { font: `${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
    for (const [index, cell] of visible.entries()) {
      if (labels[index] === "") continue;
      const { x, y } = camera.toScreen(this.center(cell));
      pen.fillStyle = cssColor(colors[this.cells.looks[cell] & 255].ink);
      pen.fillText(labels[index], x - 0.5, y + size * 0.05);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   */
  drawRoute(pen, camera) {
    const { coloring, route } = this.cells;
    pen.beginPath();
    for (const stretch of route.filter(([start]) => this.has(start))) {
      const points = stretch.map((cell) => camera.toScreen(this.center(cell)));
      // A line of no length would not be drawn, and a stretch may be a single cell.
      pen.moveTo(points[0].x + 0.01, points[0].y);
      for (const { x, y } of points) pen.lineTo(x, y);
    }
    const side = Math.min(camera.scale.x, camera.scale.y);
    const color = cssColor(coloring.themes[theme()][coloring.route].fill);
    Object.assign(pen, { lineCap: "round", lineJoin: "round" });
    Object.assign(pen, { lineWidth: side * 0.46, strokeStyle: inks().paper }).stroke();
    Object.assign(pen, { lineWidth: side * 0.32, strokeStyle: color }).stroke();
  }
}
