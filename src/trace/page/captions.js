import { element, make } from "./elements.js";
import { cssColor, theme } from "./theme.js";

/** @import { Coloring, Frame, Recording } from "./recording.js" */

/** So many of the longest captions and legends are laid out unseen, to keep room for whichever is tallest. */
const RESERVED = 4;

/**
 * @param {Coloring} coloring
 * @param {number[]} paints
 */
export function swatch(coloring, paints) {
  const fill = (/** @type {number} */ paint) => cssColor(coloring.themes[theme()][paint].fill);
  const made = make("span", { className: "swatch" });
  for (const paint of paints) {
    const dot = `radial-gradient(circle, ${fill(paint)} 4.5px, ${fill(coloring.ground)} 5.5px)`;
    made.appendChild(make("span")).style.background = paint === coloring.vanished ? dot : fill(paint);
  }
  return made;
}

/** @type {(frame: Frame, coloring: Coloring) => HTMLElement[]} */
const legendItems = (frame, coloring) => frame.legend.map((key) => make("li", {}, swatch(coloring, key.paints), key.label));

/**
 * @param {Frame} frame
 * @param {Coloring} coloring
 */
export function showCaptions(frame, coloring) {
  element("title").textContent = frame.title;
  element("detail").textContent = frame.detail;
  element("context").textContent = frame.context;
  element("legend").replaceChildren(...legendItems(frame, coloring));
}

/**
 * Gives the caption and the legend one height for the whole recording, so that nothing moves between frames.
 * @param {Recording} recording
 */
export function reserveCaptions({ frames, coloring }) {
  /** @type {(length: (frame: Frame) => number) => Frame[]} */
  const longest = (length) => {
    const byLength = new Map(frames.map((frame) => [length(frame), frame]));
    return [...byLength].sort(([one], [other]) => other - one).slice(0, RESERVED).map(([, frame]) => frame);
  };
  const captions = longest(({ title, detail, context }) => title.length * 1.4 + detail.length + context.length).map((frame) =>
    make("div", { className: "caption" }, make("strong", {}, frame.title), make("span", {}, frame.detail), make("small", {}, frame.context)),
  );
  element("caption-room").replaceChildren(...captions);
  const legends = longest(({ legend }) => legend.reduce((sum, key) => sum + key.label.length + key.paints.length + 4, 0));
  element("legend-room").replaceChildren(...legends.map((frame) => make("ul", { className: "legend" }, ...legendItems(frame, coloring))));
}
