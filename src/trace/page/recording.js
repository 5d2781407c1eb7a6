/* exported Look, Cursor, cssColor, pixelColor */

/** The flags above a cell's paint, as `look.rs` lays them out. */
const Look = { solid: 1 << 8, showsValue: 1 << 9, showsNumber: 1 << 10, onRoute: 1 << 11, changed: 1 << 12, region: 1 << 13 };

const cssColor = (color) => `#${color.toString(16).padStart(6, "0")}`;

/** A colour as one element of an image's pixels. */
const pixelColor = (color) => new Uint32Array(Uint8Array.of(color >> 16, color >> 8, color, 255).buffer)[0];

/** One frame with its cells, which can move to any other. */
class Cursor {
  static async open(data) {
    const text = atob(data.differences);
    const packed = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Cursor(data, new Uint8Array(await new Response(stream).arrayBuffer()));
  }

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

  seek(wanted) {
    const index = Math.max(0, Math.min(wanted, this.data.frames.length - 1));
    for (let between = Math.min(index, this.index) + 1; between <= Math.max(index, this.index); between++) {
      this.flip(between);
    }
    this.index = index;
  }

  /** Applies or undoes one frame's differences, in the format of `track.rs`. */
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

  bits(plane, cell) {
    const [lows, highs] = this.planes[plane];
    return (BigInt(highs[cell]) << 32n) | BigInt(lows[cell]);
  }

  value(cell) {
    return BigInt.asIntN(64, this.bits(1, cell));
  }

  valueText(cell) {
    const value = this.value(cell);
    if (!this.data.hasCharacters) return `${value}`;
    return value >= 32 && value <= 0x10ffff ? String.fromCodePoint(Number(value)) : "?";
  }

  /** The cell's component, distance or field, or null for none or `inf`. */
  number(cell) {
    const folded = this.bits(2, cell) - 1n;
    return folded < 0 ? null : (folded >> 1n) ^ -(folded & 1n);
  }

  /** What to write on the cell if there is room. */
  label(cell) {
    if (this.looks[cell] & Look.showsNumber) return `${this.number(cell) ?? ""}`;
    return this.looks[cell] & Look.showsValue ? this.valueText(cell) : "";
  }

  /** The cell's paint where it is one block of colour, with no room for a line through it. */
  blockPaint(cell) {
    return this.looks[cell] & Look.onRoute ? this.data.paints.route : this.looks[cell] & 255;
  }

  /** The grid's own coordinates of a shown cell. */
  coordinates(cell) {
    const { sizes, origin, shown, strides } = this.frame;
    const line = Math.floor(cell / shown[2]);
    const coordinates = [(line % shown[1]) * strides[1], (cell % shown[2]) * strides[2]];
    let rest = Math.floor(line / shown[1]) * strides[0];
    for (const size of sizes.slice(0, -2).reverse()) {
      coordinates.unshift(rest % size);
      rest = Math.floor(rest / size);
    }
    return coordinates.slice(-sizes.length).map((place, axis) => place + origin[axis]);
  }

  /** All that is known about a cell, a line for each fact. */
  describe(cell) {
    const { regions, numberName } = this.frame;
    const [value, look, coordinates] = [this.value(cell), this.looks[cell], this.coordinates(cell)];
    const axes = ["layer", "row", "col"].slice(-coordinates.length);
    const named = coordinates.map((coordinate, axis) => `${axes[axis]} ${coordinate}`).join(", ");
    const holds = ([low, high]) => BigInt(low) <= value && value <= BigInt(high);
    const kinds = this.data.kinds.filter((kind) => kind.ranges.some(holds)).map((kind) => kind.name);
    const symbol = this.data.hasCharacters ? `'${this.valueText(cell)}'` : value;
    const number = numberName && (this.number(cell) ?? (numberName === "component" ? null : "inf"));
    return [
      coordinates.length > 3 ? `(${coordinates.join(", ")})` : named,
      `${kinds.join(", ") || "value"}: ${symbol}`,
      number !== null && `${numberName}: ${number}`,
      ...regions.map((name, index) => look & (Look.region << index) && `in ${name}`),
      look & Look.onRoute && "on the route",
      look & Look.changed && "changed in this round",
    ].filter(Boolean);
  }
}
