// The colours of the program's words, and the mark on the line that the trace has come to.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** @import { Checked } from "./messages.js" */
/** @import { DecorationSet } from "@codemirror/view" */

/** Decorations that move with edits until they are replaced. */
function replaceable() {
  /** @type {import("@codemirror/state").StateEffectType<DecorationSet>} */
  const replace = StateEffect.define();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (old, { effects, changes }) => effects.find((effect) => effect.is(replace))?.value ?? old.map(changes),
    provide: (own) => EditorView.decorations.from(own),
  });
  return { replace, field };
}

const words = replaceable();
const tracedLine = replaceable();

export const decorations = [words.field, tracedLine.field];

/** @param {Checked["tokens"]} tokens */
export function colorWords(tokens) {
  const marks = tokens.map(([from, to, kind]) => Decoration.mark({ class: `word-${kind}` }).range(from, to));
  return words.replace.of(Decoration.set(marks));
}

/** @param {number | null} start Where the line starts. */
export function markTracedLine(start) {
  return tracedLine.replace.of(Decoration.set(start === null ? [] : [Decoration.line({ class: "traced" }).range(start)]));
}
