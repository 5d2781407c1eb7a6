import { clamp, element, find, make } from "../../src/trace/page/elements.js";
import { Flat } from "../../src/trace/page/flat.js";
import { sliceName, unflatten } from "../../src/trace/page/recording.js";
import { ARROWS, Stage } from "../../src/trace/page/stage.js";
import { watchTheme } from "../../src/trace/page/theme.js";
import { Brushes } from "./brushes.js";
import { Sheet } from "./sheet.js";

/** @import { Point } from "../../src/trace/page/elements.js" */
/** @import { InputEditor } from "./input.js" */
/** @import { Run } from "./runner.js" */

/** The tab for painting the input's grids. It changes the input's text, a cell at a time, and nothing else. */
export class Painter {
  /** @type {Sheet[]} */
  #sheets = [];
  /** Whether the sheets know where the cells are in the text as it is now. */
  #isCurrent = false;
  /** Which grid and which slice of it, counted through all the grids. */
  #page = 0;
  #startsStroke = false;
  brushes = new Brushes();
  stage = new Stage(element("sheet"));
  slider = find("page", HTMLInputElement);

  /** @param {InputEditor} input */
  constructor(input) {
    this.input = input;
    this.stage.tool = {
      press: (pixel) => {
        this.#startsStroke = true;
        this.#paint([this.stage.cellAt(pixel)]);
      },
      drag: (from, to) => this.#paint(this.#cellsBetween(from, to)),
    };
    element("sheet-zooming").append(this.stage.buttons);
    element("undo").onclick = input.undo;
    element("draw").onkeydown = (event) => {
      if (this.#press(event)) event.preventDefault();
    };
    this.slider.oninput = () => this.#turnTo(this.slider.valueAsNumber);
    watchTheme(() => this.brushes.show());
  }

  open() {
    this.#page = 0;
    this.outdate();
    this.brushes.forget();
    this.stage.camera.zoom = this.stage.pointed = null;
    this.#cover("Running…");
  }

  /** The text has been changed by something other than painting. */
  outdate() {
    this.#isCurrent = false;
  }

  /** @param {Run | null} run Null for one that was stopped. */
  take(run) {
    if (run === null) return this.#isCurrent || this.#cover("The grid can be painted once a run has ended.");
    const { drawing, problems } = run.reply;
    this.#isCurrent = false;
    if (drawing === undefined) return this.#cover("The grid can be painted when the errors are mended.");
    if (drawing === null) return this.#cover("This program has no grid to paint.");
    if (typeof run.work.input !== "string") return this.#cover("An input that is kept as a file cannot be painted.");
    if (drawing.grids.length === 0) {
      if (drawing.isTooLarge) return this.#cover("This input is too large to paint. The limit is 100,000 cells.");
      if (problems.some(({ isError }) => isError)) return this.#cover("The grid can be painted once the input has been read. Random makes a valid one.");
      return this.#cover("The input does not spell out a grid cell by cell, so there is none to paint.");
    }
    this.#sheets = drawing.grids.map((grid) => new Sheet(grid, drawing.coloring));
    this.#isCurrent = true;
    this.brushes.offer(drawing, this.#sheets[0]);
    this.#cover(null);
    this.#turnTo(this.#page);
  }

  /** @param {string | null} text */
  #cover(text) {
    element("draw-cover").replaceChildren(make("p", {}, text ?? ""));
    element("draw-cover").hidden = text === null;
    element("palette").inert = text !== null;
    if (text !== null) this.stage.show(null, text);
  }

  /** @param {number} page */
  #turnTo(page) {
    const pages = this.#sheets.reduce((count, sheet) => count + sheet.shown[0], 0);
    if (pages === 0) return;
    this.#page = clamp(page, 0, pages - 1);
    let index = 0;
    let slice = this.#page;
    while (slice >= this.#sheets[index].shown[0]) slice -= this.#sheets[index++].shown[0];
    const sheet = this.#sheets[index];
    const names = [];
    if (this.#sheets.length > 1) names.push(`case ${index + 1}`);
    if (sheet.sizes.length > 2) names.push(sliceName(unflatten(slice, sheet.sizes.slice(0, -2))));
    Object.assign(this.slider, { max: pages - 1, value: this.#page, hidden: pages === 1, ariaValueText: names.join(", ") });
    element("page-name").textContent = names.join(", ") || sheet.sizes.join(" × ");
    this.stage.show(new Flat(sheet, slice), "The input's grid");
  }

  /**
   * A quick stroke comes as points far apart, and should leave no gaps.
   * @param {Point} from
   * @param {Point} to
   */
  #cellsBetween(from, to) {
    const steps = Math.ceil((Math.hypot(to.x - from.x, to.y - from.y) / this.stage.camera.scale.x) * 4) + 1;
    const along = (/** @type {number} */ share) => ({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
    return Array.from({ length: steps }, (_, step) => this.stage.cellAt(along((step + 1) / steps)));
  }

  /** @param {number[]} cells */
  #paint(cells) {
    const value = this.brushes.chosen;
    const index = this.#sheets.findIndex((sheet) => sheet === this.stage.figure?.cells);
    if (!this.#isCurrent || value === null || index < 0) return;
    const sheet = this.#sheets[index];
    const edits = [];
    for (const cell of cells) {
      if (cell < 0 || sheet.values[cell] === value) continue;
      const edit = sheet.write(cell, value);
      for (const later of this.#sheets.slice(index + 1)) later.shift(0, edit.insert.length - (edit.to - edit.from));
      edits.push(edit);
    }
    if (edits.length === 0) return;
    this.input.paint(edits, this.#startsStroke);
    this.#startsStroke = false;
    this.stage.drawSoon();
  }

  /**
   * Gives whether the key meant anything.
   * @param {KeyboardEvent} event
   */
  #press(event) {
    const { key, target } = event;
    if (target instanceof HTMLInputElement || event.altKey) return false;
    if (event.ctrlKey || event.metaKey) {
      if (key.toLowerCase() === "z") return event.shiftKey ? this.input.redo() : this.input.undo();
      return key === "y" && this.input.redo();
    }
    const arrow = ARROWS.get(key);
    if (this.stage.press(event)) return true;
    if (/^[1-9]$/.test(key)) this.brushes.chooseNth(Number(key) - 1);
    else if (key === "PageUp" || key === "PageDown") this.#turnTo(this.#page + (key === "PageUp" ? -1 : 1));
    else if (target !== element("sheet")) return false;
    else if (arrow) this.stage.walk(arrow);
    else if (key === " " || key === "Enter") {
      this.#startsStroke = true;
      this.#paint([this.stage.cell]);
    } else return false;
    return true;
  }
}
