import { element, find } from "../../src/trace/page/elements.js";
import { LARGEST_EDITED_FILE, LARGEST_FILE, acceptDrops, byteSize, download, textOf } from "./files.js";
import { InputEditor } from "./input.js";
import { notify } from "./notice.js";
import { Painter } from "./painter.js";
import { Parameters } from "./parameters.js";
import { Problems } from "./problems.js";
import { ProgramEditor } from "./program.js";
import { Runner } from "./runner.js";
import { Shelf } from "./shelf.js";
import { Tabs } from "./tabs.js";
import { Watch } from "./watch.js";

/** @import { Interpreter } from "./interpreter.js" */
/** @import { Example } from "./messages.js" */
/** @import { Run } from "./runner.js" */
/** @import { Place } from "./shelf.js" */
/** @import { Work } from "./work.js" */

/** How long after a key, and after a painted cell, the program is run again. */
const TYPING_MILLISECONDS = 450;
const PAINTING_MILLISECONDS = 60;

/** Joins the page's parts: an edit in any of them is kept and run, and what the run gives is handed round. */
export class Playground {
  name = "";

  /**
   * @param {Interpreter} checking Answers the editor, and so is never busy with a run.
   * @param {Interpreter} running
   * @param {Example[]} examples
   */
  constructor(checking, running, examples) {
    this.program = new ProgramEditor(checking, {
      onEdit: () => {
        this.problems.outdate("check");
        this.edited();
      },
      onChecked: ({ problems, parameters }) => {
        this.problems.show("check", problems);
        if (parameters !== null) this.parameters.show(parameters);
      },
    });
    this.input = new InputEditor((isPainted) => this.edited(isPainted));
    this.parameters = new Parameters(() => this.edited());
    this.problems = new Problems(this.program, this.input);
    this.painter = new Painter(this.input);
    this.runner = new Runner(running, {
      work: () => this.work(),
      onProblems: (problems) => this.problems.show("run", problems),
      onRun: (run) => this.ran(run),
    });
    this.watch = new Watch(this.runner, () => this.moved());
    this.tabs = new Tabs((name) => {
      this.watch.setOpen(name === "watch");
      this.moved();
    });
    this.shelf = new Shelf(examples, this);

    element("run").onclick = () => (this.runner.isStoppable ? this.runner.stop() : this.run());
    element("format").onclick = () => this.program.format();
    element("save-program").onclick = () => download(`${this.name}.grid`, [this.program.text]);
    element("random").onclick = () => this.randomize();
    const chooser = find("file", HTMLInputElement);
    element("open-file").onclick = () => chooser.click();
    chooser.onchange = async () => {
      await this.takeFiles([...(chooser.files ?? [])]);
      chooser.value = "";
    };
    acceptDrops((files) => this.takeFiles(files));
    addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      element("run").click();
    });
  }

  /** @returns {Work} */
  work() {
    return { name: this.name, program: this.program.text, input: this.input.value, parameters: this.parameters.values };
  }

  /** @returns {Place} */
  place() {
    return { tab: this.tabs.current, frame: this.watch.frame };
  }

  /**
   * @param {Work} work
   * @param {Place} place
   */
  open(work, place) {
    this.name = work.name;
    this.problems.clear();
    this.program.open(work.program);
    this.input.open(work.input);
    this.parameters.open(work.parameters);
    this.painter.open();
    this.watch.open(place.frame);
    this.tabs.select(place.tab);
    element("plan").textContent = "";
    this.runner.run();
  }

  edited(isPainted = false) {
    this.problems.outdate("run");
    this.watch.outdate();
    if (!isPainted) this.painter.outdate();
    this.shelf.edited();
    this.runner.runSoon(isPainted ? PAINTING_MILLISECONDS : TYPING_MILLISECONDS, isPainted);
    // An editor cannot be changed while it is telling of a change.
    queueMicrotask(() => this.moved());
  }

  moved() {
    this.program.markLine(this.watch.line);
    this.shelf.updateAddress();
  }

  /** A run that was asked for has no time limit, and its trace plays from the start. */
  run() {
    this.watch.startOver(null);
    this.watch.outdate();
    this.runner.run(null);
  }

  /** @param {Run | null} run */
  ran(run) {
    if (run !== null) element("plan").textContent = run.reply.plan ?? "There is a plan once the errors are mended.";
    this.painter.take(run);
    this.watch.take(run);
  }

  /** @param {Work["input"]} input */
  replaceInput(input) {
    this.input.replace(input);
    this.painter.brushes.forget();
    this.watch.startOver(null);
    this.runner.run();
  }

  async randomize() {
    const { program } = this.work();
    const reply = await this.runner.generate();
    if (reply === null || program !== this.program.text) return;
    if ("input" in reply && reply.input) this.replaceInput(reply.input);
    else if (reply.problems.length > 0) this.problems.show("run", reply.problems);
    else if ("isRefused" in reply) notify("A random input can be made once the errors are mended.", { isBrief: true });
    else notify("This program reads no input.", { isBrief: true });
  }

  /**
   * A `.grid` file is a program, and any other an input.
   * @param {File[]} files
   */
  async takeFiles(files) {
    const isProgram = (/** @type {File} */ { name }) => name.toLowerCase().endsWith(".grid");
    for (const file of [files.find(isProgram), files.find((each) => !isProgram(each))]) {
      if (file === undefined) continue;
      if (file.size > (isProgram(file) ? LARGEST_EDITED_FILE : LARGEST_FILE)) {
        return notify(`${file.name} is too large for the playground, at ${byteSize(file.size)}. The gridlang command takes larger files.`);
      }
      const buffer = await file.arrayBuffer().catch(() => null);
      if (buffer === null) return notify(`${file.name} could not be read as a file.`);
      const bytes = new Uint8Array(buffer);
      const text = file.size <= LARGEST_EDITED_FILE ? textOf(bytes) : null;
      if (!isProgram(file)) this.replaceInput(text ?? { name: file.name, bytes });
      else if (text === null) return notify(`${file.name} is not UTF-8 text. Save it as that, or paste it.`);
      else this.shelf.adopt({ name: file.name.slice(0, -".grid".length), program: text, input: this.input.value, parameters: {} });
    }
  }
}
