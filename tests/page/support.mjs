// What the browser tests share. GRIDLANG and CHROMIUM name the two executables, if they are not the debug build and the
// `chromium` on the PATH.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, afterEach, before } from "node:test";
import { chromium } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

export const root = resolve(import.meta.dirname, "../..");
export const folder = mkdtempSync(join(tmpdir(), "gridlang-page-"));
export const source = (/** @type {string} */ path) => readFileSync(join(root, path), "utf8");

const executable = resolve(process.env.GRIDLANG ?? join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "debug/gridlang"));
/** @type {(words: string[], input?: string | Buffer) => import("node:child_process").SpawnSyncReturns<string>} */
export const gridlang = (words, input = "") => spawnSync(executable, words, { cwd: folder, input, encoding: "utf8" });

export const PHONE = { viewport: { width: 340, height: 660 }, hasTouch: true };
export const PHONE_ON_ITS_SIDE = { viewport: { width: 660, height: 320 }, hasTouch: true };

/** @type {Browser} */
let browser;
/** @type {string[]} Errors of the open pages, and whatever they asked for that they should not have. */
const problems = [];

before(async () => {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((place) => join(place, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "install chromium, or set CHROMIUM");
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(problems.splice(0), []);
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/**
 * A page in a browser with nothing stored. Traces in it are paused unless `settings` allow motion.
 * @param {string} allowed The start of every address that it may ask for.
 * @param {BrowserContextOptions} settings
 */
export async function newPage(allowed, settings) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...settings });
  context.on("weberror", (error) => problems.push(`${error.error().stack}`));
  context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  context.on("request", (request) => request.url().replace(/^blob:/, "").startsWith(allowed) || request.url().startsWith("data:") || problems.push(request.url()));
  return context.newPage();
}

/** @type {(page: Page, selector: string) => Promise<string>} */
export const text = async (page, selector) => (await page.locator(selector).textContent()) ?? "";
export const frameNumber = async (/** @type {Page} */ page) => parseInt(await text(page, "#position"));

/** @type {(page: Page, selector: string) => Promise<{ x: number, y: number, width: number, height: number }>} */
export const box = async (page, selector) => (await page.locator(selector).boundingBox()) ?? assert.fail(`${selector} is not shown`);

/** @type {(page: Page, ...keys: string[]) => Promise<void>} */
export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/**
 * Waits until what is read equals or matches what is expected.
 * @param {() => Promise<unknown>} read
 * @param {unknown} expected
 */
export async function becomes(read, expected) {
  for (const deadline = Date.now() + 40_000; ; await new Promise((resolve) => setTimeout(resolve, 25))) {
    const value = await read();
    try {
      return expected instanceof RegExp ? assert.match(`${value}`, expected) : assert.deepEqual(value, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/**
 * Where the centre of a square cell is on the screen, while the whole board is shown.
 * @param {Page} page
 * @param {string} room
 * @param {number[]} cell
 * @param {number[]} sizes
 */
export async function placeOf(page, room, [row, column], [rows, columns]) {
  const { x, y, width, height } = await box(page, room);
  const side = Math.min((width - 8) / columns, (height - 8) / rows, 88);
  return { x: x + width / 2 + (column + 0.5 - columns / 2) * side, y: y + height / 2 + (row + 0.5 - rows / 2) * side };
}

/**
 * Puts fingers down at the first of each one's places, and moves them through the rest.
 * @param {Page} page
 * @param {{ x: number, y: number }[][]} fingers
 */
export async function touch(page, ...fingers) {
  const session = await page.context().newCDPSession(page);
  for (const step of fingers[0].keys()) {
    const touchPoints = fingers.map((places, id) => ({ ...places[step], id }));
    await session.send("Input.dispatchTouchEvent", { type: step === 0 ? "touchStart" : "touchMove", touchPoints });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}
