import { element, make } from "../../src/trace/page/elements.js";

/** @import { Parameter } from "./messages.js" */

/** A field for each of the program's `param`s. */
export class Parameters {
  /** @type {Map<string, string>} What has been typed, where that is not the program's own value. */
  #typed = new Map();
  #shown = "";

  /** @param {() => void} onEdit */
  constructor(onEdit) {
    this.onEdit = onEdit;
  }

  get values() {
    return Object.fromEntries(this.#typed);
  }

  /** @param {Record<string, string>} values */
  open(values) {
    this.#typed = new Map(Object.entries(values));
    this.show([]);
  }

  /** @param {Parameter[]} declared */
  show(declared) {
    if (JSON.stringify(declared) === this.#shown) return;
    this.#shown = JSON.stringify(declared);
    element("parameters").replaceChildren(...declared.map((parameter) => this.#field(parameter)));
    element("parameters").hidden = declared.length === 0;
  }

  /** @param {Parameter} parameter */
  #field({ name, default: own }) {
    // A field of type `number` would round large values, and hide what was mistyped.
    const field = make("input", { name, value: this.#typed.get(name) ?? own, placeholder: own, autocomplete: "off", spellcheck: false });
    const take = () => {
      if (["", own].includes(field.value.trim())) this.#typed.delete(name);
      else this.#typed.set(name, field.value.trim());
      field.classList.toggle("changed", this.#typed.has(name));
      this.onEdit();
    };
    field.classList.toggle("changed", this.#typed.has(name));
    field.oninput = take;
    field.onkeydown = (event) => {
      const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      const value = field.value.trim() || own;
      if (step === undefined || !/^-?\d+$/.test(value)) return;
      event.preventDefault();
      field.value = `${BigInt(value) + BigInt(step)}`;
      take();
    };
    const title = make("code", {}, name);
    return make("label", {}, title, field);
  }
}
