import { Look, describeValue, kindsOf, unflatten, valueText } from "../../src/trace/page/recording.js";

/** @import { Coloring, Kind } from "../../src/trace/page/recording.js" */
/** @import { Edit, WrittenGrid } from "./messages.js" */

/** @param {Kind} kind */
export const valueCount = (kind) => kind.ranges.reduce((count, [low, high]) => count + BigInt(high) - BigInt(low) + 1n, 0n);

/** A grid of the input, which knows where each of its cells is written. */
export class Sheet {
  /** @type {number[][]} */
  route = [];
  /** @type {Map<bigint, number>} */
  #looks = new Map();

  /**
   * @param {WrittenGrid} grid
   * @param {Coloring} coloring
   */
  constructor({ sizes, ends, values }, coloring) {
    this.sizes = sizes;
    this.ends = ends;
    this.coloring = coloring;
    this.values = values.map(BigInt);
    const [rows = 1, columns = 1] = [sizes.at(-2), sizes.at(-1)];
    this.shown = [values.length / rows / columns, rows, columns];
    this.distinct = [...new Set(this.values)].sort((one, other) => (one < other ? -1 : 1));
    this.levels = this.distinct.filter((value) => kindsOf(coloring, value).length === 0).map(Number);
    this.looks = Uint32Array.from(this.values, (value) => this.lookOf(value));
  }

  /**
   * Much as a trace draws the value.
   * @param {bigint} value
   */
  lookOf(value) {
    let look = this.#looks.get(value);
    if (look === undefined) this.#looks.set(value, (look = this.#chooseLook(value)));
    return look;
  }

  /** @param {bigint} value */
  #chooseLook(value) {
    const { coloring } = this;
    const [kind] = kindsOf(coloring, value).sort((one, other) => Number(valueCount(one) - valueCount(other)));
    if (kind !== undefined) return kind.paint | (valueCount(kind) > 1n ? Look.showsValue : 0);
    if (coloring.hasCharacters) {
      const plain = { ".": coloring.ground, " ": coloring.ground, "#": coloring.wall }[valueText(coloring, value)];
      if (plain !== undefined && coloring.kinds.every(({ paint }) => paint !== plain)) return plain;
      return (coloring.others.first + (Number(value) % coloring.others.count)) | Look.showsValue;
    }
    const [low = 0, high = 0] = [this.levels[0], this.levels.at(-1)];
    const share = Math.max(0, Math.min((Number(value) - low) / Math.max(high - low, 1), 1));
    return (coloring.levels.first + Math.round(share * (coloring.levels.count - 1))) | Look.showsValue;
  }

  label = (/** @type {number} */ cell) => (this.looks[cell] & Look.showsValue ? valueText(this.coloring, this.values[cell]) : "");
  describe = (/** @type {number} */ cell) => describeValue(this.coloring, unflatten(cell, this.sizes), this.values[cell]);

  /**
   * Gives a cell a value, and returns the change to the input's text. Later sheets must then be shifted.
   * @param {number} cell
   * @param {bigint} value
   * @returns {Edit}
   */
  write(cell, value) {
    const { ends } = this;
    const [from, to] = ends.slice(2 * cell, 2 * cell + 2);
    const text = valueText(this.coloring, value);
    this.values[cell] = value;
    this.looks[cell] = this.lookOf(value);

    // A row may leave out the spaces at its end. Those before this cell must now be written.
    let first = cell;
    while (from === to && first % this.shown[2] > 0 && ends[2 * first - 2] === ends[2 * first - 1]) first--;
    const insert = " ".repeat(cell - first) + text;
    for (let blank = first; blank <= cell; blank++) {
      ends[2 * blank] = from + blank - first;
      ends[2 * blank + 1] = blank === cell ? from + insert.length : from + blank - first + 1;
    }
    this.shift(cell + 1, insert.length - (to - from));
    return { from, to, insert };
  }

  /**
   * Moves the places of a cell and all after it.
   * @param {number} first
   * @param {number} by
   */
  shift(first, by) {
    if (by === 0) return;
    for (let end = 2 * first; end < this.ends.length; end++) this.ends[end] += by;
  }
}
