import { element, make } from "./elements.js";

/** @import { Recording } from "./recording.js" */

/** The program with its current line, and the output so far. */
export class Listing {
  /** For each frame that printed, in order: its index and its text on the page. */
  #printed = /** @type {{ index: number, block: HTMLElement }[]} */ ([]);

  /** @param {Recording} recording */
  constructor(recording) {
    this.frames = recording.frames;
    const lines = document.createDocumentFragment();
    for (const [index, text] of recording.lines.entries()) {
      const line = lines.appendChild(make("li", {}, text));
      line.classList.toggle("comment", /^\s*#/.test(text));
      line.classList.toggle("faulty", index === recording.failure?.line);
    }
    element("program").replaceChildren(lines);
    element("output").replaceChildren();
  }

  /** @param {number} index A frame's. */
  show(index) {
    const program = element("program");
    const line = program.children[this.frames[index].line];
    program.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (line instanceof HTMLElement) {
      line.setAttribute("aria-current", "step");
      const top = line.offsetTop - program.scrollTop;
      if (top < 0 || top + line.offsetHeight > program.clientHeight) program.scrollTop = line.offsetTop - program.clientHeight / 3;
    }

    // Laying out a long output is slow, so only what has changed is.
    const output = element("output");
    const last = () => this.#printed.at(-1)?.index ?? -1;
    const before = last();
    while (last() > index) this.#printed.pop()?.block.remove();
    for (let next = last() + 1; next <= index; next++) {
      const { printed } = this.frames[next];
      if (printed.length > 0) this.#printed.push({ index: next, block: output.appendChild(make("div", {}, `${printed.join("\n")}\n`)) });
    }
    if (last() !== before) output.scrollTop = output.scrollHeight;
  }
}
