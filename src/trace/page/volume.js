import { clamp } from "./elements.js";
import { blockPaint } from "./flat.js";
import { Rays } from "./rays.js";
import { Look, unflatten } from "./recording.js";
import { cssColor, inks, pixelColor, theme } from "./theme.js";

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./elements.js" */
/** @import { Cells } from "./flat.js" */

/** @typedef {{ yaw: number, pitch: number }} Angle In radians: how far round the volume the eye is, and how far above it. */

/** No diagonal of the lattice points at this eye, so a line of cubes never hides behind its first. */
export const USUAL_ANGLE = Object.freeze({ yaw: -0.42, pitch: 0.47 });

/** More cubes than this are drawn by a ray for each pixel, which takes a time that does not grow with their number. */
const MOST_OUTLINED_CUBES = 6000;
/** The rays in a sketch, which follows a drag, and in a finished picture. */
const SKETCH_RAYS = 70_000;
const MOST_RAYS = 900_000;
/** In CSS pixels to a cube: from here on, its edges and the lattice on the walls are drawn. */
const OUTLINED_UNIT = 7;
const AXES = [0, 1, 2];

/**
 * @param {Angle} angle
 * @param {Point} pixels How far the near side was dragged.
 */
export const turned = ({ yaw, pitch }, { x, y }) => ({ yaw: yaw - x / 130, pitch: clamp(pitch + y / 130, -1.5, 1.5) });

/** @type {(place: number[], axis: number, part: number) => number[]} */
const withPart = (place, axis, part) => place.map((own, index) => (index === axis ? part : own));

/** A volume as cubes, seen from any side, with layer 0 on top. Every triple is in the order layer, row, column. */
export class Volume {
  /**
   * @param {Cells} cells
   * @param {number} cut The layers above this one are left out.
   * @param {Angle} angle
   * @param {(axis: number, place: number) => number} coordinate The grid's own number for a place along an axis.
   */
  constructor(cells, cut, angle, coordinate) {
    this.cells = cells;
    this.coordinate = coordinate;
    this.low = [cut, 0, 0];
    this.high = cells.shown;
    const [sinYaw, cosYaw] = [Math.sin(angle.yaw), Math.cos(angle.yaw)];
    const [sinPitch, cosPitch] = [Math.sin(angle.pitch), Math.cos(angle.pitch)];
    /** The directions in the volume that are to the right on the screen, down it, and into it. */
    this.right = [0, -sinYaw, cosYaw];
    this.down = [cosPitch, cosYaw * sinPitch, sinYaw * sinPitch];
    this.away = [sinPitch, -cosYaw * cosPitch, -sinYaw * cosPitch].map((part) => part || 1e-9);
    /** Which of a colour's three shades the faces across each axis get. */
    this.shades = this.away[1] * this.right[1] > 0 ? [0, 1, 2] : [0, 2, 1];

    // The box is the same from every side, so that turning does not zoom. It leaves room for the axes' names.
    const across = Math.hypot(this.high[1], this.high[2]);
    const tall = this.high[0] * Math.cos(USUAL_ANGLE.pitch) + across * Math.sin(USUAL_ANGLE.pitch);
    const margin = Math.max(across, tall) * 0.2;
    const width = across + margin;
    const height = Math.max(tall, this.high[0] * cosPitch + across * Math.abs(sinPitch)) + margin;
    this.box = { left: -width / 2, top: -height / 2, width, height };
  }

  /**
   * A flood that would hide all else has cubes only at the far sides, and which those are depends on the eye.
   * It is the frame's first region.
   */
  cutAwayFlood() {
    const looks = this.cells.looks.slice();
    const [layers, rows, columns] = this.high;
    const [farLayer, farRow, farColumn] = AXES.map((axis) => (this.away[axis] > 0 ? this.high[axis] - 1 : this.low[axis]));
    for (let layer = 0, cell = 0; layer < layers; layer++) {
      for (let row = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++, cell++) {
          if (!(looks[cell] & Look.region)) continue;
          const isFar = layer === farLayer || row === farRow || column === farColumn;
          looks[cell] = isFar ? looks[cell] | Look.solid : looks[cell] & ~Look.solid;
        }
      }
    }
    this.cells = { ...this.cells, looks };
  }

  /** @param {number[]} place */
  project(place) {
    const [layer, row, column] = place.map((part, axis) => part - this.high[axis] / 2);
    const { right, down } = this;
    return { x: row * right[1] + column * right[2], y: layer * down[0] + row * down[1] + column * down[2] };
  }

  /** @param {number} cell */
  has(cell) {
    const layer = Math.floor(cell / (this.high[1] * this.high[2]));
    return layer >= this.low[0] && layer < this.high[0];
  }

  /** @param {number} cell */
  center(cell) {
    return this.project(unflatten(cell, this.high).map((part) => part + 0.5));
  }

  /**
   * The corners of a box's side that lies across an axis.
   * @param {number} axis
   * @param {number} level Where along the axis.
   * @param {number[]} low
   * @param {number[]} high
   */
  side(axis, level, low, high) {
    const [one, other] = AXES.filter((each) => each !== axis);
    const first = withPart(low, axis, level);
    const second = withPart(first, one, high[one]);
    return [first, second, withPart(second, other, high[other]), withPart(first, other, high[other])].map((corner) => this.project(corner));
  }

  /**
   * The three faces that are turned to the eye.
   * @param {number} cell
   */
  outline(cell) {
    const low = unflatten(cell, this.high);
    const high = low.map((part) => part + 1);
    return AXES.map((axis) => this.side(axis, (this.away[axis] > 0 ? low : high)[axis], low, high));
  }

  /**
   * Writes into `place` a point of the volume that is seen at `x` and `y`.
   * @param {number} x
   * @param {number} y
   * @param {Float64Array} place
   */
  unproject(x, y, place) {
    for (let axis = 0; axis < 3; axis++) place[axis] = this.high[axis] / 2 + x * this.right[axis] + y * this.down[axis];
    return place;
  }

  /** @param {Point} point */
  cellAt({ x, y }) {
    return new Rays(this.cells.looks, this.high, this.low, this.high, this.away).cast(this.unproject(x, y, new Float64Array(3)));
  }

  /**
   * @param {CanvasRenderingContext2D} pen In CSS pixels.
   * @param {Camera} camera
   * @param {boolean} maySketch
   * @returns {boolean} Whether it is only a sketch.
   */
  draw(pen, camera, maySketch) {
    this.drawWalls(pen, camera);
    const cubes = this.visibleCubes(camera);
    if (cubes === null) this.drawByRays(pen, camera, maySketch ? SKETCH_RAYS : MOST_RAYS);
    else this.drawCubes(pen, camera, cubes);
    this.drawAxes(pen, camera);
    return cubes === null && maySketch;
  }

  /**
   * The cubes on the screen that no neighbours hide, farthest first, or null if they are too many.
   * @param {Camera} camera
   */
  visibleCubes(camera) {
    const { looks } = this.cells;
    const { right, down, high } = this;
    const [layers, rows, columns] = AXES.map((axis) => {
      const places = Array.from({ length: high[axis] - this.low[axis] }, (_, index) => this.low[axis] + index);
      return this.away[axis] > 0 ? places.reverse() : places;
    });
    const nearer = [high[1] * high[2], high[2], 1].map((stride, axis) => -Math.sign(this.away[axis]) * stride);
    const [nearLayer, nearRow, nearColumn] = [layers.at(-1), rows.at(-1), columns.at(-1)];
    const reach = { x: camera.width / 2 / camera.scale.x + 1, y: camera.height / 2 / camera.scale.y + 1 };
    const first = this.center(0);
    const cubes = [];
    for (const layer of layers) {
      for (const row of rows) {
        for (const column of columns) {
          const cell = (layer * high[1] + row) * high[2] + column;
          if (!(looks[cell] & Look.solid)) continue;
          const isInner = layer !== nearLayer && row !== nearRow && column !== nearColumn;
          if (isInner && looks[cell + nearer[0]] & looks[cell + nearer[1]] & looks[cell + nearer[2]] & Look.solid) continue;
          const x = first.x + row * right[1] + column * right[2];
          const y = first.y + layer * down[0] + row * down[1] + column * down[2];
          if (Math.abs(x - camera.center.x) > reach.x || Math.abs(y - camera.center.y) > reach.y) continue;
          if (cubes.push(cell) > MOST_OUTLINED_CUBES) return null;
        }
      }
    }
    return cubes;
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   * @param {number[]} cubes
   */
  drawCubes(pen, camera, cubes) {
    const { looks, coloring } = this.cells;
    const colors = coloring.themes[theme()].map((color) => color.faces.map(cssColor));
    const first = camera.toScreen(this.center(0));
    const faces = this.outline(0).map((face) => face.map((corner) => camera.toScreen(corner)));
    const isOutlined = camera.scale.x >= OUTLINED_UNIT;
    Object.assign(pen, { lineWidth: 0.75, lineJoin: "round", strokeStyle: "#00000047" });
    for (const cell of cubes) {
      const { x, y } = camera.toScreen(this.center(cell));
      for (const axis of AXES) {
        pen.fillStyle = colors[blockPaint(looks[cell], coloring)][this.shades[axis]];
        pen.beginPath();
        for (const corner of faces[axis]) pen.lineTo(corner.x + x - first.x, corner.y + y - first.y);
        pen.closePath();
        pen.fill();
        if (isOutlined) pen.stroke();
      }
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   * @param {number} mostRays
   */
  drawByRays(pen, camera, mostRays) {
    const { looks, coloring } = this.cells;
    const density = Math.min(devicePixelRatio, Math.sqrt(mostRays / (camera.width * camera.height)));
    const image = new ImageData(Math.ceil(camera.width * density), Math.ceil(camera.height * density));
    const { width, height } = image;
    const pixels = new Uint32Array(image.data.buffer);
    const shades = Uint32Array.from(coloring.themes[theme()].flatMap(({ faces }) => this.shades.map((shade) => pixelColor(faces[shade]))));
    const rays = new Rays(looks, this.high, this.low, this.high, this.away);
    const start = camera.toBoard({ x: 0.5 / density, y: 0.5 / density });
    const step = { x: 1 / density / camera.scale.x, y: 1 / density / camera.scale.y };
    const isOutlined = camera.scale.x * density >= OUTLINED_UNIT;
    const place = new Float64Array(3);
    // What the last ray in each column of pixels met: a cell times 3, plus the face.
    const above = new Int32Array(width);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const cell = rays.cast(this.unproject(start.x + x * step.x, start.y + y * step.y, place));
        const met = cell * 3 + rays.face;
        if (cell >= 0) {
          const color = shades[blockPaint(looks[cell], coloring) * 3 + rays.face];
          const isEdge = isOutlined && (met !== above[x] || met !== above[Math.max(x - 1, 0)]);
          pixels[y * width + x] = isEdge ? color - ((color >> 2) & 0x3f3f3f) : color;
        }
        above[x] = met;
      }
    }
    const sheet = new OffscreenCanvas(width, height);
    sheet.getContext("2d")?.putImageData(image, 0, 0);
    pen.drawImage(sheet, 0, 0, width / density, height / density);
  }

  /**
   * The three far sides, ruled into cells, with each cube's shadow on the floor to say where it hangs.
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   */
  drawWalls(pen, camera) {
    const { looks, coloring } = this.cells;
    const { low, high } = this;
    const trace = (/** @type {Point[]} */ corners) => {
      const pixels = corners.map((corner) => camera.toScreen(corner));
      pen.moveTo(pixels[0].x, pixels[0].y);
      for (const { x, y } of pixels) pen.lineTo(x, y);
      pen.closePath();
    };
    Object.assign(pen, { lineWidth: 1, strokeStyle: inks().rule, fillStyle: cssColor(coloring.themes[theme()][coloring.ground].fill) });
    for (const axis of AXES) {
      const level = (this.away[axis] > 0 ? high : low)[axis];
      pen.beginPath();
      trace(this.side(axis, level, low, high));
      Object.assign(pen, { globalAlpha: [1, 0.4, 0.65][this.shades[axis]] }).fill();
      for (const along of AXES.filter((each) => each !== axis && camera.scale.x >= OUTLINED_UNIT)) {
        for (let place = low[along] + 1; place < high[along]; place++) {
          trace(this.side(axis, level, withPart(low, along, place), withPart(high, along, place)));
        }
      }
      Object.assign(pen, { globalAlpha: 0.7 }).stroke();
    }

    const area = high[1] * high[2];
    if (this.away[0] > 0 && area <= MOST_OUTLINED_CUBES / 4) {
      pen.beginPath();
      for (let foot = 0; foot < area; foot++) {
        let cell = low[0] * area + foot;
        while (cell < high[0] * area && !(looks[cell] & Look.solid)) cell += area;
        const corner = unflatten(foot, high);
        if (cell < high[0] * area) trace(this.side(0, high[0], corner, corner.map((part) => part + 1)));
      }
      Object.assign(pen, { globalAlpha: theme() === "dark" ? 0.35 : 0.13, fillStyle: "#000000" }).fill();
    }
    pen.globalAlpha = 1;
  }

  /**
   * Each axis's name and numbers, along an edge on the rim of the picture.
   * @param {CanvasRenderingContext2D} pen
   * @param {Camera} camera
   */
  drawAxes(pen, camera) {
    const { low, high } = this;
    const near = AXES.map((axis) => (this.away[axis] > 0 ? low : high)[axis]);
    const floor = withPart(near, 0, (this.away[0] > 0 ? high : low)[0]);
    const leftmost = AXES.map((axis) => (this.right[axis] > 0 ? low : high)[axis]);
    const middle = camera.toScreen(this.project(AXES.map((axis) => (low[axis] + high[axis]) / 2)));
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    for (const [axis, name] of ["layer", "row", "col"].entries()) {
      const at = (/** @type {number} */ place) => camera.toScreen(this.project(withPart(axis === 0 ? leftmost : floor, axis, place)));
      const [start, end] = [at(low[axis]), at(high[axis])];
      const length = Math.hypot(end.x - start.x, end.y - start.y);
      // An axis that points at the eye has no room for its labels.
      if (length < 8) continue;
      const normal = { x: (start.y - end.y) / length, y: (end.x - start.x) / length };
      const outward = (start.x - middle.x) * normal.x + (start.y - middle.y) * normal.y > 0 ? 1 : -1;
      /** @type {(text: string, place: number, distance: number) => void} */
      const write = (text, place, distance) => {
        const { x, y } = at(place);
        const clear = distance + (Math.abs(normal.x) * pen.measureText(text).width) / 2 + Math.abs(normal.y) * 6;
        pen.fillText(text, x + normal.x * outward * clear, y + normal.y * outward * clear);
      };
      const count = high[axis] - low[axis];
      const every = [1, 2, 5, 10, 20, 50, 100, 200].find((step) => (step * length) / count >= 26) ?? 1000;
      Object.assign(pen, { font: "12px system-ui, sans-serif", fillStyle: inks().faint });
      for (let place = Math.ceil(low[axis] / every) * every; place < high[axis]; place += every) {
        write(`${this.coordinate(axis, place)}`, place + 0.5, 6);
      }
      Object.assign(pen, { font: "600 13px system-ui, sans-serif", fillStyle: inks().text });
      write(name, (low[axis] + high[axis]) / 2, count > 10 ? 30 : 22);
    }
  }
}
