import { element, throttled } from "../../src/trace/page/elements.js";
import { byteSize, download } from "./files.js";

/** @import { Bytes } from "./messages.js" */

/** Laying out more than this would hold up the page. The whole output can be saved. */
const MOST_SHOWN_BYTES = 200_000;
const MOST_SHOWN_LINES = 5000;

/** What the last run printed, and how it ended. */
export class Output {
  /** @type {Bytes[]} */
  #pieces = [];
  #length = 0;
  #showSoon = throttled(120, () => this.show());

  constructor() {
    element("save-output").onclick = () => download("output.txt", this.#pieces);
  }

  /** What is on the page stays until the next `show`, so that a quick run does not flicker. */
  clear() {
    this.#pieces = [];
    this.#length = 0;
  }

  /** @param {Bytes} bytes */
  add(bytes) {
    if (this.#length <= MOST_SHOWN_BYTES) this.#showSoon();
    this.#pieces.push(bytes);
    this.#length += bytes.length;
  }

  show() {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    let text = "";
    let room = MOST_SHOWN_BYTES;
    for (const piece of this.#pieces) {
      if (room <= 0) break;
      text += decoder.decode(piece.subarray(0, room), { stream: true });
      room -= piece.length;
    }
    const shown = text.split("\n", MOST_SHOWN_LINES + 1).join("\n");
    const answer = element("answer");
    if (answer.textContent !== shown) answer.textContent = shown;
    answer.classList.toggle("short", shown.length <= 60 && shown.split("\n").length <= 5);
    element("output-cut").hidden = shown === text && this.#length <= MOST_SHOWN_BYTES;
    element("save-output").textContent = `Save all ${byteSize(this.#length)}`;
  }

  /**
   * @param {"running" | "done" | "failed" | "stopped"} state
   * @param {string} text
   */
  setStatus(state, text) {
    element("status").dataset.state = state;
    element("status").textContent = text;
  }
}

/** @param {number} milliseconds */
export function duration(milliseconds) {
  // Browsers blur their clocks, some to a whole millisecond.
  if (milliseconds < 1) return "under 1 ms";
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}
