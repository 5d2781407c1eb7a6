import { element, throttled } from "./elements.js";
import { Cursor } from "./recording.js";
import { setTheme, switchTheme } from "./theme.js";
import { Viewer, prefersStill } from "./viewer.js";

/** @import { Recording } from "./recording.js" */

/** Browsers refuse to change the address many times a second. */
const ADDRESS_MILLISECONDS = 350;

/** The frame that the address names, from 0. */
function linkedFrame() {
  const number = Number(location.hash.match(/^#(\d+)$/)?.[1]);
  return number >= 1 ? number - 1 : null;
}

async function startPage() {
  /** @type {Recording} */
  const recording = JSON.parse(element("data").textContent);
  const cursor = await Cursor.open(recording);
  const viewer = new Viewer(throttled(ADDRESS_MILLISECONDS, () => history.replaceState(null, "", `#${cursor.index + 1}`)));
  document.title = element("name").textContent = recording.name;
  setTheme(recording.start?.theme ?? null);
  element("theme").onclick = switchTheme;
  addEventListener("hashchange", () => viewer.goTo(linkedFrame() ?? cursor.index));

  const frame = linkedFrame() ?? recording.start?.frame ?? null;
  viewer.open(cursor, { frame: frame ?? 0, slice: recording.start?.slice, plays: frame === null && !prefersStill() });
}

await startPage();
