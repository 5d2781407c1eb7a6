/**
 * What `mod.rs` writes. A paint is an index into a theme's colours, and a number that may need 64 bits is a string.
 *
 * @typedef {object} Recording
 * @property {string} name
 * @property {string[]} lines Of the program.
 * @property {string[]} notes
 * @property {Failure | null} failure
 * @property {Coloring} coloring
 * @property {number} mostCells
 * @property {{ frame: number | null, slice: number | null, theme: "light" | "dark" | null } | null} start
 * @property {string} differences Those of every frame, deflated and in Base64.
 * @property {Frame[]} frames
 *
 * @typedef {object} Failure
 * @property {string} title
 * @property {string} report
 * @property {number} case
 * @property {number | null} line
 * @property {number | null} frame
 * @property {number[] | null} cell
 *
 * @typedef {object} Coloring
 * @property {boolean} hasCharacters
 * @property {boolean} isAxial
 * @property {Kind[]} kinds
 * @property {number} ground
 * @property {number} wall
 * @property {number} vanished
 * @property {number} route
 * @property {{ first: number, count: number }} levels The paints of numbers that have no kind.
 * @property {{ first: number, count: number }} others The paints of characters that have no kind.
 * @property {{ light: Color[], dark: Color[] }} themes
 *
 * @typedef {{ name: string, ranges: [string, string][], paint: number }} Kind
 * @typedef {{ fill: number, ink: number, faces: number[] }} Color
 * @typedef {{ label: string, paints: number[] }} Key
 *
 * @typedef {object} Frame
 * @property {number[]} sizes The grid's own.
 * @property {number[]} origin The coordinates of its first cell.
 * @property {number[]} shown Slices, rows and columns.
 * @property {number[]} strides How many of the grid's each of those stands for.
 * @property {boolean} isVolume
 * @property {boolean} isCutAway
 * @property {number} line
 * @property {string} title
 * @property {string} detail
 * @property {string} context
 * @property {Key[]} legend
 * @property {string[]} regions
 * @property {string | null} numberName
 * @property {string | null} front How far a wave has come, while it spreads.
 * @property {number} case
 * @property {number[][]} route
 * @property {string[]} printed
 * @property {number} milliseconds
 * @property {number[]} lengths Of its differences.
 */

/** The flags above a cell's paint, as `look.rs` lays them out. */
export const Look = { solid: 1 << 8, showsValue: 1 << 9, showsNumber: 1 << 10, onRoute: 1 << 11, changed: 1 << 12, region: 1 << 13 };

/**
 * @param {Coloring} coloring
 * @param {bigint} value
 */
export function kindsOf(coloring, value) {
  return coloring.kinds.filter((kind) => kind.ranges.some(([low, high]) => BigInt(low) <= value && value <= BigInt(high)));
}

/**
 * @param {Coloring} coloring
 * @param {bigint} value
 */
export function valueText(coloring, value) {
  if (!coloring.hasCharacters) return `${value}`;
  return value >= 32 && value <= 0x10ffff ? String.fromCodePoint(Number(value)) : "?";
}

/**
 * Such as `row 2, col 3` and `wall: '#'`.
 * @param {Coloring} coloring
 * @param {number[]} coordinates
 * @param {bigint} value
 */
export function describeValue(coloring, coordinates, value) {
  const axes = ["layer", "row", "col"].slice(-coordinates.length);
  const named = coordinates.map((coordinate, axis) => `${axes[axis]} ${coordinate}`).join(", ");
  const kinds = kindsOf(coloring, value).map((kind) => kind.name);
  const symbol = coloring.hasCharacters ? `'${valueText(coloring, value)}'` : value;
  return [coordinates.length > 3 ? `(${coordinates.join(", ")})` : named, `${kinds.join(", ") || "value"}: ${symbol}`];
}

/**
 * The coordinates of the item at this place in reading order.
 * @param {number} place
 * @param {number[]} sizes
 */
export function unflatten(place, sizes) {
  const coordinates = [];
  for (let axis = sizes.length - 1, rest = place; axis >= 0; axis--) {
    coordinates.unshift(rest % sizes[axis]);
    rest = Math.floor(rest / sizes[axis]);
  }
  return coordinates;
}

/** @param {number[]} outer A slice's coordinates. */
export const sliceName = (outer) => (outer.length === 1 ? `layer ${outer[0]}` : `slice (${outer.join(", ")})`);

/** One frame with its cells, which can move to any other. */
export class Cursor {
  /** @param {Recording} data */
  static async open(data) {
    const text = atob(data.differences);
    const packed = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Cursor(data, new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  /**
   * @param {Recording} data
   * @param {Uint8Array} bytes
   */
  constructor(data, bytes) {
    this.data = data;
    let end = 0;
    this.differences = data.frames.map((frame) => frame.lengths.map((length) => bytes.subarray(end, (end += length))));
    // Looks, values and numbers, each as the low and the high halves of 64 bits.
    this.planes = [0, 1, 2].map(() => [new Uint32Array(data.mostCells), new Uint32Array(data.mostCells)]);
    this.looks = this.planes[0][0];
    this.index = 0;
    this.flip(0);
  }

  get frame() {
    return this.data.frames[this.index];
  }

  /** @param {number} wanted */
  seek(wanted) {
    const index = Math.max(0, Math.min(wanted, this.data.frames.length - 1));
    for (let between = Math.min(index, this.index) + 1; between <= Math.max(index, this.index); between++) {
      this.flip(between);
    }
    this.index = index;
  }

  /**
   * Applies or undoes one frame's differences, in the format of `track.rs`.
   * @param {number} frame
   */
  flip(frame) {
    this.differences[frame].forEach((bytes, plane) => {
      const [lows, highs] = this.planes[plane];
      let place = 0;
      let high = 0;
      const read = () => {
        let low = 0;
        high = 0;
        for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
          byte = bytes[place++];
          if (shift < 32) low |= (byte & 127) << shift;
          if (shift === 28) high = (byte & 127) >> 4;
          if (shift > 32) high |= (byte & 127) << (shift - 32);
        }
        return low;
      };
      for (let cell = 0; place < bytes.length; ) {
        cell += read();
        const end = cell + read();
        const low = read();
        for (; cell < end; cell++) {
          lows[cell] ^= low;
          highs[cell] ^= high;
        }
      }
    });
  }

  /**
   * @param {number} plane
   * @param {number} cell
   */
  bits(plane, cell) {
    const [lows, highs] = this.planes[plane];
    return (BigInt(highs[cell]) << 32n) | BigInt(lows[cell]);
  }

  /** @param {number} cell */
  value(cell) {
    return BigInt.asIntN(64, this.bits(1, cell));
  }

  /**
   * The cell's component, distance or field, or null for none or `inf`.
   * @param {number} cell
   */
  number(cell) {
    const folded = this.bits(2, cell) - 1n;
    return folded < 0 ? null : (folded >> 1n) ^ -(folded & 1n);
  }

  /**
   * What to write on the cell if there is room.
   * @param {number} cell
   */
  label(cell) {
    if (this.looks[cell] & Look.showsNumber) return `${this.number(cell) ?? ""}`;
    return this.looks[cell] & Look.showsValue ? valueText(this.data.coloring, this.value(cell)) : "";
  }

  /**
   * The grid's own coordinates of a shown cell.
   * @param {number} cell
   */
  coordinates(cell) {
    const { sizes, origin, shown, strides } = this.frame;
    const [slice, row, column] = unflatten(cell, shown).map((place, axis) => place * strides[axis]);
    const places = [...unflatten(slice, sizes.slice(0, -2)), row, column];
    return places.slice(-sizes.length).map((place, axis) => place + origin[axis]);
  }

  /**
   * The shown cell that stands for these coordinates, or -1.
   * @param {number[]} coordinates
   */
  cellAt(coordinates) {
    const { sizes, origin, shown, strides } = this.frame;
    const places = coordinates.map((coordinate, axis) => coordinate - origin[axis]);
    if (places.length !== sizes.length || places.some((place, axis) => place < 0 || place >= sizes[axis])) return -1;
    const slice = places.slice(0, -2).reduce((before, place, axis) => before * sizes[axis] + place, 0);
    const position = [slice, places.at(-2) ?? 0, places.at(-1) ?? 0];
    return position.reduce((before, place, axis) => before * shown[axis] + Math.floor(place / strides[axis]), 0);
  }

  /** The cell that the run's fault is in, if this frame is of the same case and has it. Otherwise -1. */
  faultCell() {
    const { failure } = this.data;
    return failure?.cell && failure.case === this.frame.case ? this.cellAt(failure.cell) : -1;
  }

  /**
   * The cell's number as far as this frame knows it, or null if there is nothing to say.
   * @param {number} cell
   */
  numberText(cell) {
    const { numberName, front } = this.frame;
    if (numberName === null) return null;
    const number = this.number(cell);
    if (front !== null && (number === null || number > BigInt(front))) return `${numberName}: not reached yet`;
    if (number === null && numberName === "component") return null;
    return `${numberName}: ${number ?? "inf"}`;
  }

  /**
   * All that is known about a cell, a line for each fact.
   * @param {number} cell
   */
  describe(cell) {
    const look = this.looks[cell];
    const lines = describeValue(this.data.coloring, this.coordinates(cell), this.value(cell));
    const number = this.numberText(cell);
    if (number !== null) lines.push(number);
    for (const [index, name] of this.frame.regions.entries()) {
      // A walker is shown as a region of one cell, under a name such as `p = (2, 3)`.
      if (look & (Look.region << index)) lines.push(name.includes(" = ") ? name : `in ${name}`);
    }
    if (look & Look.onRoute) lines.push("on the route");
    if (look & Look.changed) lines.push("changed in this round");
    if (cell === this.faultCell()) lines.push("the run stops at this cell");
    return lines;
  }
}
