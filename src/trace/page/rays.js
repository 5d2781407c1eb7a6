import { Look } from "./recording.js";

/** Finds the first cube along parallel rays. Every triple is in the order layer, row, column. */
export class Rays {
  /** The axis that the last hit came in along. */
  face = 0;

  /**
   * @param {Uint32Array} looks
   * @param {number[]} shown The volume's sizes.
   * @param {number[]} low The least corner of a box that holds every cube to be seen.
   * @param {number[]} high Its greatest.
   * @param {number[]} direction No part of it is 0.
   */
  constructor(looks, shown, low, high, direction) {
    this.looks = looks;
    this.direction = Float64Array.from(direction);
    this.low = Int32Array.from(low);
    this.high = Int32Array.from(high);
    this.strides = Int32Array.of(shown[1] * shown[2], shown[2], 1);
    /** For each axis: the side of the box that rays come in by, the length of a ray within one cell, and a step's cells. */
    this.near = Float64Array.from(direction, (part, axis) => (part > 0 ? low[axis] : high[axis]));
    this.spans = Float64Array.from(direction, (part) => Math.abs(1 / part));
    this.steps = Int32Array.from(direction, (part, axis) => Math.sign(part) * this.strides[axis]);
    /** For each axis: how far along the ray its next cell starts, and how many more there are. */
    this.next = new Float64Array(3);
    this.left = new Int32Array(3);
  }

  /**
   * The first cube on the line through a point, or -1. This is Amanatides and Woo's walk from cell to cell.
   * @param {Float64Array} point
   */
  cast(point) {
    const { looks, direction, low, high, near, spans, steps, next, left } = this;
    let entry = -Infinity;
    let exit = Infinity;
    let face = 0;
    for (let axis = 0; axis < 3; axis++) {
      const distance = (near[axis] - point[axis]) / direction[axis];
      if (distance > entry) {
        entry = distance;
        face = axis;
      }
      exit = Math.min(exit, distance + (high[axis] - low[axis]) * spans[axis]);
    }
    if (entry >= exit) return -1;

    let cell = 0;
    for (let axis = 0; axis < 3; axis++) {
      const place = Math.max(low[axis], Math.min(Math.floor(point[axis] + entry * direction[axis]), high[axis] - 1));
      const isForward = direction[axis] > 0;
      cell += place * this.strides[axis];
      next[axis] = (place + Number(isForward) - point[axis]) / direction[axis];
      left[axis] = isForward ? high[axis] - 1 - place : place - low[axis];
    }
    const { solid } = Look;
    while (!(looks[cell] & solid)) {
      face = next[0] < next[1] ? 0 : 1;
      if (next[2] < next[face]) face = 2;
      if (left[face]-- === 0) return -1;
      next[face] += spans[face];
      cell += steps[face];
    }
    this.face = face;
    return cell;
  }
}
