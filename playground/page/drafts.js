// The visitor's own work, kept in the browser. docs/playground.md gives the format.
//
// A draft is in `localStorage`, whose writes are done before the page can be closed. That holds only a few megabytes,
// so a large input is in IndexedDB under the same id.

import { createStore, del, get, set } from "idb-keyval";
import { VERSION, workFrom } from "./work.js";

/** @import { Work } from "./work.js" */

const PREFIX = "gridlang-draft-";
const OPEN_DRAFT = "gridlang-open-draft";
const LONGEST_SMALL_INPUT = 200_000;
const largeInputs = createStore("gridlang", "inputs");

/**
 * Notes which draft this entry of the tab's history shows. Its address does not say, since that is a link like any other.
 * @param {string | undefined} id
 */
export function noteOpenDraft(id) {
  history.replaceState({ draft: id }, "");
  try {
    // A reload can overtake a change to the history, but not this.
    sessionStorage.setItem(OPEN_DRAFT, id ?? "");
  } catch {
    // Without storage there are no drafts to return to.
  }
}

/**
 * @param {boolean} isReload
 * @returns {string | undefined}
 */
export function notedDraft(isReload) {
  try {
    return (isReload ? sessionStorage.getItem(OPEN_DRAFT) : null) ?? history.state?.draft;
  } catch {
    return undefined;
  }
}

/**
 * Null if there is none, or none that this release can read.
 * @param {string} id
 * @returns {{ work: Work, saved: number, hasLargeInput: boolean } | null}
 */
function read(id) {
  try {
    const stored = JSON.parse(localStorage.getItem(PREFIX + id) ?? "null");
    const work = workFrom(stored);
    return work && stored.version === 1 ? { work, saved: Number(stored.saved), hasLargeInput: stored.input === null } : null;
  } catch {
    return null;
  }
}

/** The newest first. */
export function listDrafts() {
  let keys;
  try {
    keys = Object.keys(localStorage);
  } catch {
    // The visitor has forbidden storage, and is told so at the first edit.
    return [];
  }
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  const drafts = ids.flatMap((id) => {
    const draft = read(id);
    return draft === null ? [] : [{ id, name: draft.work.name, saved: draft.saved }];
  });
  return drafts.sort((one, other) => other.saved - one.saved);
}

const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export class Draft {
  id = newId();
  /** @type {number | null} When this page last read or wrote it. */
  #saved = null;
  /** @type {Work["input"] | null} What IndexedDB has been given. */
  #largeInput = null;

  /** @param {string} id */
  static async open(id) {
    const stored = read(id);
    if (stored === null) return null;
    const draft = Object.assign(new Draft(), { id });
    draft.#saved = stored.saved;
    if (stored.hasLargeInput) draft.#largeInput = (await get(id, largeInputs).catch(() => null)) ?? null;
    const work = { ...stored.work, input: draft.#largeInput ?? stored.work.input };
    return { draft, work, hasInput: !stored.hasLargeInput || draft.#largeInput !== null };
  }

  /**
   * All but a large input is saved before this returns. It rejects if the browser refuses either.
   * @param {Work} work
   */
  async save({ name, program, input, parameters }) {
    // Another tab has changed or deleted this draft. Both are kept.
    if (this.#saved !== null && read(this.id)?.saved !== this.#saved) {
      this.id = newId();
      this.#saved = this.#largeInput = null;
    }
    const isSmall = typeof input === "string" && input.length <= LONGEST_SMALL_INPUT;
    const saved = Math.max(Date.now(), (this.#saved ?? 0) + 1);
    localStorage.setItem(PREFIX + this.id, JSON.stringify({ version: VERSION, saved, name, program, input: isSmall ? input : null, parameters }));
    this.#saved = saved;

    const largeInput = isSmall ? null : input;
    if (largeInput === this.#largeInput) return;
    this.#largeInput = largeInput;
    await (largeInput === null ? del(this.id, largeInputs) : set(this.id, largeInput, largeInputs));
  }

  async remove() {
    localStorage.removeItem(PREFIX + this.id);
    if (this.#largeInput !== null) await del(this.id, largeInputs);
  }
}
