/** @import { Bytes } from "./messages.js" */

/**
 * An input that is kept as the file it came in, since it is not UTF-8 text or is too large to edit.
 * @typedef {{ name: string, bytes: Bytes }} Attachment
 *
 * All that a visitor makes. Links and drafts store it.
 * @typedef {object} Work
 * @property {string} name
 * @property {string} program
 * @property {string | Attachment} input
 * @property {Record<string, string>} parameters The `param`s that were given a value, as it was typed.
 */

/** The version that links and drafts are written in. Every later release must still read each earlier one. */
export const VERSION = 1;
const LONGEST_NAME = 80;

/**
 * The work in a value that anyone may have written, or null if it holds none.
 * @param {any} stored
 * @returns {Work | null}
 */
export function workFrom(stored) {
  if (typeof stored?.program !== "string") return null;
  const parameters = Object.entries(stored.parameters ?? {}).filter(([, value]) => typeof value === "string");
  return {
    name: typeof stored.name === "string" ? stored.name.slice(0, LONGEST_NAME) : "shared",
    program: stored.program,
    input: typeof stored.input === "string" ? stored.input : "",
    parameters: Object.fromEntries(parameters),
  };
}
