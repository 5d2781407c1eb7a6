/** @typedef {{ x: number, y: number }} Point */

/**
 * The page's element with this id, which must be of this class.
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} called ${id}`);
  return found;
}

/** @param {string} id */
export const element = (id) => find(id, HTMLElement);

/**
 * A child that is a string becomes text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * A diagnostic as the command prints it. Its sentences may wrap, but not its drawings of the program and the input.
 * @param {string} text
 */
export function reportLines(text) {
  const lines = text.trimEnd().split("\n");
  return lines.map((line) => make("span", { className: /^[\s\d]*[│·╭╰]/.test(line) ? "" : "sentence" }, `${line}\n`));
}

/**
 * @param {number} number
 * @param {number} least
 * @param {number} most
 */
export const clamp = (number, least, most) => Math.max(least, Math.min(number, most));

/**
 * A function that has `action` done soon, once however often it is called until then.
 * @param {number} milliseconds
 * @param {() => void} action
 */
export function throttled(milliseconds, action) {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      action();
    }, milliseconds);
  };
}
