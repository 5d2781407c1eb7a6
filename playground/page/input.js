import { history, isolateHistory, redo, undo } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, Transaction } from "@codemirror/state";
import { EditorView, placeholder, tooltips } from "@codemirror/view";
import { element } from "../../src/trace/page/elements.js";
import { commonExtensions, underline } from "./editing.js";
import { byteSize } from "./files.js";

/** @import { Edit, Problem } from "./messages.js" */
/** @import { Attachment, Work } from "./work.js" */

const PAINTING = "input.type.paint";

/** The input: text in an editor, or a file that stands in its place. */
export class InputEditor {
  /** @type {Work["input"]} */
  value = "";
  /** When the stroke that is being painted began. */
  #stroke = 0;

  /** @param {(isPainted: boolean) => void} onEdit */
  constructor(onEdit) {
    this.onEdit = onEdit;
    this.extensions = [
      commonExtensions("Input"),
      history({ joinToEvent: (change, isAdjacent) => isAdjacent || change.isUserEvent(PAINTING) }),
      placeholder("Type or paste an input, or drop a file."),
      tooltips({ parent: document.body }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (!docChanged) return;
        this.#show(state.doc.toString());
        onEdit(transactions.every((change) => change.isUserEvent(PAINTING)));
      }),
    ];
    this.view = new EditorView({ parent: element("input") });
    element("detach").onclick = () => {
      this.replace(this.view.state.doc.toString());
      this.view.focus();
    };
  }

  /** @param {Work["input"]} value */
  #show(value) {
    this.value = value;
    element("input").hidden = typeof value !== "string";
    element("attachment").hidden = typeof value === "string";
    if (typeof value !== "string") element("attachment-name").textContent = `${value.name}, ${byteSize(value.bytes.length)}`;
  }

  /** @param {Work["input"]} value */
  open(value) {
    this.view.setState(EditorState.create({ doc: typeof value === "string" ? value : "", extensions: this.extensions }));
    this.#show(typeof value === "string" ? this.view.state.doc.toString() : value);
  }

  /**
   * The text that it replaces comes back by undoing, or by removing the file.
   * @param {string | Attachment} value
   */
  replace(value) {
    const { doc } = this.view.state;
    if (typeof value === "string" && value !== doc.toString()) {
      const changes = { from: 0, to: doc.length, insert: value };
      this.view.dispatch({ changes, selection: { anchor: 0 }, annotations: isolateHistory.of("full") });
      this.view.scrollDOM.scrollTo(0, 0);
    } else {
      this.#show(value);
      this.onEdit(false);
    }
  }

  /**
   * A whole stroke is undone at once.
   * @param {Edit[]} edits Each is made to the text that those before it leave.
   * @param {boolean} startsStroke
   */
  paint(edits, startsStroke) {
    if (startsStroke) this.#stroke = Date.now();
    const annotations = [Transaction.time.of(this.#stroke), ...(startsStroke ? [isolateHistory.of("before")] : [])];
    this.view.dispatch({ userEvent: PAINTING, annotations }, ...edits.map((changes) => ({ changes, sequential: true })));
  }

  undo = () => undo(this.view);
  redo = () => redo(this.view);

  /**
   * Null if the problem is not in the text.
   * @param {Problem} problem
   * @returns {[number, number] | null}
   */
  rangeOf({ inInput }) {
    const { doc } = this.view.state;
    if (inInput === null || typeof this.value !== "string") return null;
    if (inInput.line > doc.lines) return [doc.length, doc.length];
    const line = doc.line(inInput.line);
    const after = (/** @type {number} */ characters) => {
      let place = 0;
      for (let count = 0; count < characters && place < line.length; count++) place += (line.text.codePointAt(place) ?? 0) > 0xffff ? 2 : 1;
      return line.from + place;
    };
    return [after(inInput.column - 1), after(inInput.column - 1 + inInput.length)];
  }

  /** @param {Problem[]} problems */
  underline(problems) {
    const marks = problems.flatMap((problem) => {
      const range = this.rangeOf(problem);
      return range === null ? [] : [underline(problem, range)];
    });
    this.view.dispatch(setDiagnostics(this.view.state, marks));
    // Only this pane scrolls, and not while the visitor is typing in it.
    if (marks.length > 0 && marks[0].severity === "error" && !this.view.hasFocus) {
      const { scrollDOM } = this.view;
      const column = marks[0].from - this.view.state.doc.lineAt(marks[0].from).from;
      const left = column * this.view.defaultCharacterWidth - scrollDOM.clientWidth / 2;
      scrollDOM.scrollTo(left, this.view.lineBlockAt(marks[0].from).top - scrollDOM.clientHeight / 2);
    }
  }
}
