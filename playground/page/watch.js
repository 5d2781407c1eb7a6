import { element, make } from "../../src/trace/page/elements.js";
import { Cursor } from "../../src/trace/page/recording.js";
import { Viewer, prefersStill } from "../../src/trace/page/viewer.js";
import { download } from "./files.js";
import { notify } from "./notice.js";

/** @import { Run, Runner } from "./runner.js" */

/** Recording runs the program twice more, so a run that took longer than this is recorded only on request. */
const QUICK_MILLISECONDS = 1500;

/** The tab that shows the last run's trace. It records one only while it is open. */
export class Watch {
  /** @type {Run | null} */
  #run = null;
  /** @type {Run | null} The run that is being shown or recorded. */
  #taken = null;
  /** @type {{ frame: number | null } | null} Where the next recording starts, if not where the last was left. */
  #start = null;
  #isOpen = false;
  /** Whether the recording on the page is of the program in the editor. */
  #isCurrent = false;

  /**
   * @param {Runner} runner
   * @param {() => void} onFrame
   */
  constructor(runner, onFrame) {
    this.runner = runner;
    this.onFrame = onFrame;
    this.viewer = new Viewer(onFrame);
    element("save-trace").onclick = () => this.#save();
  }

  /** The frame for the address, from 0. */
  get frame() {
    if (this.#start !== null) return this.#start.frame;
    return this.viewer.cursor?.index ?? null;
  }

  /** The program's line that the frame is about, from 0. */
  get line() {
    return this.#isOpen && this.#isCurrent ? (this.viewer.cursor?.frame.line ?? null) : null;
  }

  /** @param {number | null} frame Without one, the next recording plays from its start. */
  startOver(frame) {
    this.#start = { frame };
  }

  /** @param {number | null} frame */
  open(frame) {
    this.startOver(frame);
    this.outdate();
    this.viewer.step(0);
    this.viewer.reset();
    this.#cover("Running…");
  }

  /** The work has changed, and a run will follow. */
  outdate() {
    this.#run = this.#taken = null;
    this.#isCurrent = false;
  }

  /** @param {boolean} isOpen */
  setOpen(isOpen) {
    this.#isOpen = isOpen;
    element("save-trace").hidden = !isOpen;
    if (!isOpen) this.viewer.step(0);
    this.#update();
  }

  /** @param {Run | null} run Null for one that was stopped. */
  take(run) {
    this.#run = run;
    if (run === null) this.#cover("The run was stopped, so it has no trace.");
    this.#update();
  }

  #update() {
    const run = this.#run;
    if (run === null || run === this.#taken || !this.#isOpen) return;
    this.#taken = run;
    const { milliseconds } = run.reply;
    if (milliseconds === undefined) this.#cover("There is a trace once the errors are mended.");
    else if (milliseconds > QUICK_MILLISECONDS) this.#cover("This run is slow, and recording it takes at least twice as long.", run);
    else this.#record(run);
  }

  /**
   * @param {string | null} text
   * @param {Run} [run] One to offer a recording of.
   */
  #cover(text, run) {
    const offer = run ? make("button", { type: "button", onclick: () => this.#record(run) }, "Record the trace") : "";
    element("watch-cover").replaceChildren(make("p", {}, text ?? ""), offer);
    element("watch-cover").hidden = text === null;
    element("viewer").inert = text !== null;
    element("save-trace").toggleAttribute("disabled", text !== null);
    if (text !== null) this.viewer.step(0);
  }

  /** @param {Run} run */
  async #record(run) {
    const slow = setTimeout(() => run === this.#run && this.#cover("Recording…"), 400);
    const traced = await this.runner.trace(run, false);
    const cursor = traced instanceof Blob ? await Cursor.open(JSON.parse(await traced.text())) : null;
    clearTimeout(slow);
    if (run !== this.#run) return;
    if (traced === null) return this.#cover("The recording was stopped.", run);
    if (cursor === null) return this.#cover(`There is no trace: ${"message" in traced ? traced.message : ""}.`);

    const { viewer } = this;
    const start = this.#start;
    let frame = start?.frame ?? 0;
    let plays = start?.frame === null && !prefersStill();
    if (start === null && viewer.cursor !== null) {
      // An edit keeps the visitor's place, and the end stays the end.
      frame = viewer.cursor.index + 1 === viewer.cursor.data.frames.length ? Infinity : viewer.cursor.index;
      plays = viewer.timer !== null;
    }
    this.#start = null;
    this.#isCurrent = true;
    this.#cover(null);
    viewer.open(cursor, { frame, plays: plays && this.#isOpen });
  }

  async #save() {
    const run = this.#run;
    const page = run && (await this.runner.trace(run, true));
    if (run && page instanceof Blob) download(`${run.work.name}.html`, [page]);
    else if (page && "message" in page) notify(`The trace could not be saved: ${page.message}.`);
  }
}
