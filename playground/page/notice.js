import { element, make } from "../../src/trace/page/elements.js";

const SHORT_NOTICE_MILLISECONDS = 5000;
let hiding = 0;

export function hideNotice() {
  element("notice").replaceChildren();
}

/**
 * Says something that belongs to no pane. Unless it is brief, it stays until it is closed or replaced.
 * @param {string} text
 * @param {{ isBrief?: boolean, control?: HTMLElement }} options
 */
export function notify(text, { isBrief = false, control } = {}) {
  clearTimeout(hiding);
  const close = make("button", { type: "button", ariaLabel: "Close", onclick: hideNotice }, "✕");
  element("notice").replaceChildren(make("div", {}, make("span", {}, text), control ?? "", close));
  if (isBrief) hiding = window.setTimeout(hideNotice, SHORT_NOTICE_MILLISECONDS);
}
