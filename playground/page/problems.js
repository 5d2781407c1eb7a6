import { element, make, reportLines } from "../../src/trace/page/elements.js";
import { goToRange, prose } from "./editing.js";

/** @import { EditorView } from "@codemirror/view" */
/** @import { InputEditor } from "./input.js" */
/** @import { Problem } from "./messages.js" */
/** @import { ProgramEditor } from "./program.js" */

const MOST_LISTED = 20;

/** The problems of the last check and the last run: listed in full, and underlined where they are. */
export class Problems {
  /** @type {{ check: Problem[], run: Problem[] }} */
  #listed = { check: [], run: [] };
  /** Whether their places are in the texts as they are now. The others stay listed until they are replaced. */
  #isFresh = { check: false, run: false };

  /**
   * @param {ProgramEditor} program
   * @param {InputEditor} input
   */
  constructor(program, input) {
    this.program = program;
    this.input = input;
  }

  /** @param {("check" | "run")[]} sources */
  outdate(...sources) {
    for (const source of sources) this.#isFresh[source] = false;
  }

  clear() {
    this.#listed = { check: [], run: [] };
    this.#list([]);
  }

  /**
   * @param {"check" | "run"} source
   * @param {Problem[]} problems
   */
  show(source, problems) {
    this.#listed[source] = problems;
    this.#isFresh[source] = true;
    const { check, run } = this.#listed;
    this.program.underline([...(this.#isFresh.run ? run : []), ...(this.#isFresh.check ? check : [])]);
    if (source === "run") this.input.underline(run);
    const distinct = new Map([...run, ...check].map((problem) => [problem.rendered, problem]));
    this.#list([...distinct.values()].sort((one, other) => Number(other.isError) - Number(one.isError)));
  }

  /** @param {Problem[]} problems */
  #list(problems) {
    const items = problems.slice(0, MOST_LISTED).map((problem) => this.#item(problem));
    if (problems.length > MOST_LISTED) items.push(make("li", {}, `and ${problems.length - MOST_LISTED} more`));
    const { view } = this.program;
    const cursor = view.hasFocus ? view.coordsAtPos(view.state.selection.main.head) : null;
    const isCursorAbove = () => cursor !== null && cursor.bottom <= view.scrollDOM.getBoundingClientRect().bottom;
    const wasCursorAbove = isCursorAbove();
    element("problems").replaceChildren(...items);
    element("problems").hidden = items.length === 0;
    // The list takes its room from the editor, and must not cover what is being typed.
    if (wasCursorAbove && !isCursorAbove()) view.dispatch({ scrollIntoView: true });
  }

  /** @param {Problem} problem */
  #item(problem) {
    const [heading, ...rest] = problem.rendered.trimEnd().split("\n");
    const actions = make("div", { className: "actions" });
    const item = make("li", { className: problem.isError ? "error" : "warning" }, make("strong", {}, ...prose(heading)), actions);
    item.append(make("pre", { tabIndex: 0 }, ...reportLines(rest.join("\n"))));
    /** @type {(label: (Node | string)[], onclick: () => void) => HTMLButtonElement} */
    const offer = (label, onclick) => actions.appendChild(make("button", { type: "button", onclick }, ...label));
    /** @type {(name: string, view: EditorView, range: [number, number] | null) => void} */
    const offerPlace = (name, view, range) => {
      if (range === null || range[0] > view.state.doc.length) return;
      offer([`${name} line ${view.state.doc.lineAt(range[0]).number}`], () => goToRange(view, range));
    };

    for (const fix of problem.fixes) offer(prose(fix.title), () => this.program.fix(fix)).className = "fix";
    offerPlace("Input", this.input.view, this.input.rangeOf(problem));
    offerPlace("Program", this.program.view, problem.inProgram);
    const { topic } = problem;
    if (topic !== null) offer(["Explain"], () => this.#explain(topic));
    return item;
  }

  /** @param {string} topic */
  async #explain(topic) {
    element("explanation").textContent = await this.program.interpreter.ask("explain", { topic }).catch(() => null);
    element("explanation").showPopover();
    element("explanation").focus();
  }
}
