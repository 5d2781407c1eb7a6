import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { history } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService } from "@codemirror/language";
import { nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, activateHover, hoverTooltip, keymap, tooltips } from "@codemirror/view";
import { element } from "../../src/trace/page/elements.js";
import { colorWords, decorations, markTracedLine } from "./decorations.js";
import { commonExtensions, documentation, underline } from "./editing.js";
import { notify } from "./notice.js";

/** @import { CompletionContext } from "@codemirror/autocomplete" */
/** @import { IndentContext } from "@codemirror/language" */
/** @import { Interpreter, Unanswered } from "./interpreter.js" */
/** @import { Checked, Fix, Problem } from "./messages.js" */

/** Problems are shown once typing has paused for this long. Colours are not kept waiting. */
const PAUSE_MILLISECONDS = 450;
/** A check that has taken this long is given up when there is a newer text to check. */
const PATIENCE_MILLISECONDS = 2000;

const LANGUAGE_DATA = {
  commentTokens: { line: "#" },
  closeBrackets: { brackets: ["(", "[", "{", '"', "'"] },
  indentOnInput: /^\s*[}\])]$/,
};

/**
 * One step in after an opening bracket, and one out before a closing one.
 * @param {IndentContext} context
 * @param {number} place
 */
function indentation(context, place) {
  const line = context.lineAt(place, 1);
  let before = context.simulatedBreak === place ? context.lineAt(place, -1) : context.lineAt(Math.max(line.from - 1, 0), -1);
  while (before.from > 0 && before.text.trim() === "") before = context.lineAt(before.from - 1, -1);
  const steps = Number(/[{[(]\s*$/.test(before.text)) - Number(/^\s*[}\])]/.test(context.textAfterPos(place)));
  return Math.max(context.countColumn(before.text, Math.max(before.text.search(/\S/), 0)) + steps * context.unit, 0);
}

/** The program's editor. All that it knows of the language, it asks of the same code as the language server. */
export class ProgramEditor {
  /** @type {Problem[]} Those that are underlined. Their places are in the text as it is now. */
  #problems = [];
  #checks = 0;
  #isChecking = false;
  #showing = 0;

  /**
   * @param {Interpreter} interpreter
   * @param {{ onEdit(): void, onChecked(checked: Checked): void }} listeners
   */
  constructor(interpreter, { onEdit, onChecked }) {
    this.interpreter = interpreter;
    this.onChecked = onChecked;
    const hover = hoverTooltip((_, offset) => this.#hover(offset), { hideOnChange: true });
    /** @type {(key: string, action: () => unknown) => import("@codemirror/view").KeyBinding} */
    const bind = (key, action) => ({ key, run: () => (action(), true) });
    this.extensions = [
      keymap.of([
        ...closeBracketsKeymap,
        { key: "Tab", run: acceptCompletion },
        { key: "F8", run: nextDiagnostic },
        bind("Shift-Alt-f", () => this.format()),
        bind("Mod-.", () => this.#fixNearest()),
        bind("F1", () => activateHover(this.view, this.view.state.selection.main.head, 1, { until: (change) => change.selection !== undefined })),
      ]),
      commonExtensions("Program"),
      history(),
      decorations,
      hover,
      autocompletion({ override: [(context) => this.#complete(context)], icons: false, defaultKeymap: true }),
      tooltips({ parent: document.body }),
      closeBrackets(),
      bracketMatching(),
      indentOnInput(),
      indentService.of(indentation),
      EditorView.lineWrapping,
      EditorState.languageData.of(() => [LANGUAGE_DATA]),
      EditorView.updateListener.of(({ docChanged }) => {
        if (!docChanged) return;
        this.#problems = [];
        this.#check(PAUSE_MILLISECONDS);
        onEdit();
      }),
    ];
    this.view = new EditorView({ parent: element("source") });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** @param {string} text */
  open(text) {
    this.#problems = [];
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.#check(0);
  }

  /** @param {number} pause */
  async #check(pause) {
    const check = ++this.#checks;
    clearTimeout(this.#showing);
    if ((this.interpreter.busyFor ?? 0) > PATIENCE_MILLISECONDS) this.interpreter.stop();
    if (this.#isChecking) return;
    this.#isChecking = true;
    const checked = await this.interpreter.ask("check", { program: this.text }).catch((/** @type {Unanswered} */ reason) => {
      return { problems: reason.isCrash ? [reason.problem] : [], tokens: [], parameters: null };
    });
    this.#isChecking = false;
    if (check !== this.#checks) return void this.#check(pause);
    this.view.dispatch({ effects: colorWords(checked.tokens) });
    this.#showing = window.setTimeout(() => this.onChecked(checked), checked.problems.length > 0 ? pause : 0);
  }

  /** @param {Problem[]} problems */
  underline(problems) {
    this.#problems = problems;
    const marks = problems.flatMap((problem) => {
      const actions = problem.fixes.map((fix) => ({ name: fix.title.replaceAll("`", ""), apply: () => this.fix(fix) }));
      return problem.inProgram === null ? [] : [{ ...underline(problem, problem.inProgram), actions }];
    });
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  /**
   * A fix for an earlier text does nothing.
   * @param {Fix} fix
   */
  fix(fix) {
    if (!this.#problems.some(({ fixes }) => fixes.includes(fix))) return;
    this.view.dispatch({ changes: fix.edits, userEvent: "input.fix" });
    this.view.focus();
  }

  #fixNearest() {
    const { head } = this.view.state.selection.main;
    const distance = (/** @type {Problem} */ { inProgram }) => (inProgram ? Math.max(inProgram[0] - head, head - inProgram[1]) : Infinity);
    const [nearest] = this.#problems.filter(({ fixes }) => fixes.length > 0).sort((one, other) => distance(one) - distance(other));
    if (nearest) this.fix(nearest.fixes[0]);
  }

  async format() {
    const program = this.text;
    const edits = await this.interpreter.ask("format", { program }).catch(() => null);
    if (program !== this.text) return;
    if (edits === null) return notify("A program can be formatted once its syntax is right.", { isBrief: true });
    if (edits.length === 0) return notify("The program is already formatted.", { isBrief: true });
    // The whole text is replaced, so the cursor is put back at the end of its line.
    const { number } = this.view.state.doc.lineAt(this.view.state.selection.main.head);
    this.view.dispatch({ changes: edits, userEvent: "input.format" });
    const { doc } = this.view.state;
    this.view.dispatch({ selection: { anchor: doc.line(Math.min(number, doc.lines)).to } });
  }

  /** @param {number | null} line From 0. */
  markLine(line) {
    const { doc } = this.view.state;
    this.view.dispatch({ effects: markTracedLine(line === null || line >= doc.lines ? null : doc.line(line + 1).from) });
  }

  /** @param {number} offset */
  async #hover(offset) {
    const found = await this.interpreter.ask("hover", { program: this.text, offset }).catch(() => null);
    return found && { pos: found.range[0], end: found.range[1], create: () => ({ dom: documentation(found.paragraphs) }) };
  }

  /** @param {CompletionContext} context */
  async #complete(context) {
    const word = context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*/u);
    if (word === null && !context.explicit && context.matchBefore(/[\p{L}_)]\./u) === null) return null;
    const completions = await this.interpreter.ask("complete", { program: this.text, offset: context.pos }).catch(() => []);
    // Enter after a whole word should start a new line, and not take a longer word in its place.
    if (!context.explicit && completions.some(({ label }) => label === word?.text)) return null;
    const options = completions.map(({ label, kind, detail, paragraphs }, index) => ({
      label,
      type: kind,
      detail: detail ?? undefined,
      info: paragraphs === null ? undefined : () => documentation(paragraphs),
      // They come with the likeliest first.
      boost: -index / completions.length,
    }));
    return { from: word?.from ?? context.pos, options };
  }
}
