import { element } from "../../src/trace/page/elements.js";

const NAMES = ["watch", "draw", "plan"];

/** The tabs of the right-hand pane. */
export class Tabs {
  current = NAMES[0];

  /** @param {(name: string) => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    for (const [index, name] of NAMES.entries()) {
      const tab = element(`${name}-tab`);
      tab.onclick = (event) => {
        this.select(name);
        // After a click, the keys are for what the tab shows.
        if (event.detail > 0) element({ watch: "viewer", draw: "sheet" }[name] ?? name).focus({ preventScroll: true });
      };
      tab.onkeydown = (event) => {
        const step = { ArrowLeft: NAMES.length - 1, ArrowRight: 1 }[event.key];
        if (step === undefined) return;
        this.select(NAMES[(index + step) % NAMES.length]);
        element(`${this.current}-tab`).focus();
      };
    }
  }

  /** @param {string} wanted */
  select(wanted) {
    this.current = NAMES.includes(wanted) ? wanted : NAMES[0];
    for (const name of NAMES) {
      const isCurrent = name === this.current;
      Object.assign(element(`${name}-tab`), { ariaSelected: `${isCurrent}`, tabIndex: isCurrent ? 0 : -1 });
      element(name).hidden = !isCurrent;
    }
    this.onChange(this.current);
  }
}
