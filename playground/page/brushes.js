import { swatch } from "../../src/trace/page/captions.js";
import { element, find, make } from "../../src/trace/page/elements.js";
import { kindsOf, valueText } from "../../src/trace/page/recording.js";
import { valueCount } from "./sheet.js";

/** @import { Drawing } from "./messages.js" */
/** @import { Sheet } from "./sheet.js" */

/** Beside the kinds, so many of the other values that the grid holds are offered. */
const MOST_LOOSE_VALUES = 10;
const LARGEST_NUMBER = 2n ** 63n - 2n;

/** What there is to paint with: the legend's kinds, and any other value that the program takes. */
export class Brushes {
  /** @type {bigint | null} */
  chosen = null;
  /** @type {{ value: bigint, label: string, paint: number }[]} */
  #offered = [];
  /** The program's kinds when the brushes were last made. */
  #madeFor = "";
  /** @type {Drawing | null} */
  #drawing = null;
  field = find("other-value", HTMLInputElement);

  constructor() {
    this.field.oninput = this.field.onfocus = () => {
      const value = this.#parse(this.field.value);
      this.field.ariaInvalid = `${value === null && this.field.value !== ""}`;
      if (value !== null) this.choose(value);
    };
  }

  forget() {
    this.#madeFor = "";
  }

  /**
   * The brushes stay as they are while only cells change, so that none vanishes with the last cell that had its value.
   * @param {Drawing} drawing
   * @param {Sheet} sheet
   */
  offer(drawing, sheet) {
    const { coloring, isClosed, hasDigits } = (this.#drawing = drawing);
    const madeFor = JSON.stringify([coloring.kinds, coloring.hasCharacters, isClosed, hasDigits]);
    if (madeFor === this.#madeFor) return;
    this.#madeFor = madeFor;

    /** @type {(value: bigint, label: string) => { value: bigint, label: string, paint: number }} */
    const brush = (value, label) => ({ value, label, paint: sheet.lookOf(value) & 255 });
    const kinds = coloring.kinds.map((kind) => {
      // A kind with no lower end, such as every number below 5, is painted as the value nearest 0.
      const [low, high] = kind.ranges[0].map(BigInt);
      return brush(low > -LARGEST_NUMBER ? low : high < 0n ? high : 0n, kind.name);
    });
    const loose = sheet.distinct.filter((value) => kindsOf(coloring, value).length === 0).slice(0, MOST_LOOSE_VALUES);
    this.#offered = [...kinds, ...loose.map((value) => brush(value, valueText(coloring, value).replace(" ", "space")))];
    element("other-brush").hidden = isClosed && coloring.kinds.every((kind) => valueCount(kind) === 1n);
    Object.assign(this.field, { value: "", ariaInvalid: "false", placeholder: coloring.hasCharacters ? "letter" : "number" });
    const first = this.#offered.find(({ paint }) => paint !== coloring.ground) ?? this.#offered.at(0);
    this.chosen = first?.value ?? null;
    this.show();
  }

  show() {
    const coloring = this.#drawing?.coloring;
    if (coloring === undefined) return;
    const buttons = this.#offered.map(({ value, label, paint }, index) => {
      const title = `Paints ${valueText(coloring, value)}${index < 9 ? ` (key ${index + 1})` : ""}`;
      return make("button", { type: "button", title, onclick: () => this.choose(value) }, swatch(coloring, [paint]), label);
    });
    element("brushes").replaceChildren(...buttons);
    this.choose(this.chosen);
  }

  /** @param {bigint | null} value */
  choose(value) {
    this.chosen = value;
    const index = this.#offered.findIndex((brush) => brush.value === value);
    [...element("brushes").children].forEach((button, place) => (button.ariaPressed = `${place === index}`));
    this.field.classList.toggle("changed", index < 0 && value !== null);
  }

  /** @param {number} index */
  chooseNth(index) {
    this.choose(this.#offered[index]?.value ?? this.chosen);
  }

  /**
   * Null unless the input may hold it.
   * @param {string} text
   */
  #parse(text) {
    if (this.#drawing === null) return null;
    const { coloring, isClosed, hasDigits } = this.#drawing;
    const form = coloring.hasCharacters ? /^[^\s\p{C}]$/u : hasDigits ? /^\d$/ : /^-?\d{1,18}$/;
    if (!form.test(text)) return null;
    const value = BigInt(coloring.hasCharacters ? (text.codePointAt(0) ?? 0) : text);
    return isClosed && kindsOf(coloring, value).length === 0 ? null : value;
  }
}
