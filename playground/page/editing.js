// What the program's editor and the input's have in common.

import { defaultKeymap, historyKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { make } from "../../src/trace/page/elements.js";

/** @import { Paragraph, Problem } from "./messages.js" */

/**
 * Tab is left alone, so that it moves on to the next control.
 * @param {string} label
 */
export function commonExtensions(label) {
  return [
    lineNumbers(),
    highlightSpecialChars(),
    // Ctrl+Enter runs the program.
    keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap, ...searchKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

/**
 * Prose as nodes, with what it quotes in backticks as code.
 * @param {string} text
 */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? make("code", {}, part) : part));

/** @param {Paragraph[]} paragraphs */
export function documentation(paragraphs) {
  const blocks = paragraphs.map(({ isCode, text }) => (isCode ? make("pre", {}, text) : make("p", {}, ...prose(text))));
  return make("div", { className: "documentation" }, ...blocks);
}

/**
 * @param {Problem} problem
 * @param {[number, number]} range
 * @returns {import("@codemirror/lint").Diagnostic}
 */
export function underline({ isError, message, help }, [from, to]) {
  const paragraphs = [message, help].filter(Boolean).map((text) => ({ isCode: false, text }));
  return { from, to, severity: isError ? "error" : "warning", message, renderMessage: () => documentation(paragraphs) };
}

/**
 * @param {EditorView} view
 * @param {[number, number]} range
 */
export function goToRange(view, range) {
  const [anchor, head] = range.map((place) => Math.min(place, view.state.doc.length));
  view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: "center", x: "nearest", xMargin: 60 }) });
  view.focus();
}
