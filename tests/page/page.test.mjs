// The page that `gridlang trace --output x.html` writes, in headless Chromium.
// GRIDLANG and CHROMIUM name the two executables, if they are not the debug build and the `chromium` on the PATH.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = resolve(import.meta.dirname, "../..");
const gridlang = resolve(process.env.GRIDLANG ?? join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "debug/gridlang"));
const folder = mkdtempSync(join(tmpdir(), "gridlang-page-"));
const source = (path) => readFileSync(join(root, path), "utf8");

const CHEESE = { program: source("programs/cheese.grid"), input: source("docs/cheese.in") };
const ASTEROIDS = { program: source("programs/asteroids.grid"), input: "2\n**\n..\n..\n.*\n" };
const LABYRINTH = { program: source("programs/gallery/labyrinth.grid"), input: "3 4\nA.#B\n#.#.\n#...\n" };

let browser;
/** Errors of the open page, and anything but itself that it asked for. */
const problems = [];

before(async () => {
  const onPath = process.env.PATH.split(delimiter).map((place) => join(place, "chromium"));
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

/** Traces the puzzle and opens its page, which is paused unless `settings` allow motion. */
async function open({ program, input, name = "program.grid", options = [], status = 0 }, settings = {}) {
  writeFileSync(join(folder, name), program);
  const traced = spawnSync(gridlang, ["trace", name, "--output", "page.html", ...options], { cwd: folder, input });
  assert.equal(traced.status, status, `${traced.error ?? traced.stderr}`);

  const page = await browser.newPage({ offline: true, reducedMotion: "reduce", ...settings });
  const address = pathToFileURL(join(folder, "page.html")).href;
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url() !== address && problems.push(request.url()));
  await page.goto(address);
  await page.waitForSelector("#program [aria-current]");
  return page;
}

const text = (page, selector) => page.locator(selector).textContent();
const frameNumber = async (page) => parseInt(await text(page, "#position"));
const picture = (page) => page.locator("#board").evaluate((canvas) => canvas.toDataURL());

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** The tip's lines with the pointer at these shares of the board's height and width. */
async function tipAt(page, down, across) {
  const { x, y, width, height } = await page.locator("#board").boundingBox();
  await page.mouse.move(x + across * width, y + down * height);
  return (await page.isVisible("#tip")) ? (await text(page, "#tip")).split("\n") : [];
}

const tipOfCell = (page, [row, column], [rows, columns]) => tipAt(page, (row + 0.5) / rows, (column + 0.5) / columns);

test("it opens on the grid as read, with its legend and its line marked", async () => {
  const page = await open(CHEESE);
  assert.equal(await text(page, "#title"), "The grid as read");
  assert.deepEqual(await page.locator("#legend li").allTextContents(), ["air", "cheese"]);
  assert.deepEqual(await page.locator("#program li").allTextContents(), CHEESE.program.trimEnd().split("\n"));
  assert.match(await text(page, "#program [aria-current]"), /^grid rows by cols/);
  assert.equal(await text(page, "#output"), "");
});

test("keys, buttons and the scrubber move either way", async () => {
  const page = await open(CHEESE);
  const first = await picture(page);
  await press(page, "ArrowRight", "ArrowRight", "ArrowLeft");
  assert.equal(await frameNumber(page), 2);
  await page.click("#forward");
  assert.equal(await frameNumber(page), 3);
  await page.fill("#scrubber", "7");
  await press(page, "ArrowRight");
  assert.equal(await frameNumber(page), 8);

  await press(page, "End");
  const answers = spawnSync(gridlang, ["run", "-e", CHEESE.program], { input: CHEESE.input, encoding: "utf8" }).stdout;
  assert.equal(await text(page, "#output"), answers.trimEnd());
  assert.equal(await text(page, "#program [aria-current]"), "print count(melt.last)");
  assert.notEqual(await picture(page), first);
  await press(page, "Home");
  assert.equal(await picture(page), first);
  assert.equal(await text(page, "#output"), "");
});

test("it plays by itself, and space pauses and plays", async () => {
  const page = await open(CHEESE, { reducedMotion: "no-preference" });
  await page.waitForFunction(() => document.getElementById("scrubber").value > 1);
  await press(page, "Home", "Space");
  assert.equal(await page.getAttribute("#play", "aria-label"), "Pause");
  await press(page, "Space");
  assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
});

test("space plays after a click on another button", async () => {
  const page = await open(CHEESE);
  await page.click("#forward");
  await press(page, "Space");
  assert.equal(await page.getAttribute("#play", "aria-label"), "Pause");
});

test("hovering tells outdoor air from a sealed hole", async () => {
  const page = await open(CHEESE);
  while ((await text(page, "#title")) !== "Round 1") await press(page, "ArrowRight");
  assert.deepEqual(await tipOfCell(page, [0, 3], [26, 36]), ["row 0, col 3", "air: 0", "in outdoors"]);
  assert.deepEqual(await tipOfCell(page, [8, 12], [26, 36]), ["row 8, col 12", "air: 0"]);
  assert.deepEqual(await tipOfCell(page, [1, 12], [26, 36]), ["row 1, col 12", "air: 0", "changed in this round"]);
  assert.deepEqual(await tipAt(page, -0.05, 0.5), []);
});

test("hovering gives a cell's distance, and whether it is on the route", async () => {
  const page = await open(LABYRINTH);
  await press(page, "End");
  assert.deepEqual(await tipOfCell(page, [2, 2], [3, 4]), ["row 2, col 2", "floor: '.'", "distance: 4", "on the route"]);
  assert.deepEqual(await tipOfCell(page, [1, 0], [3, 4]), ["row 1, col 0", "wall: '#'", "distance: inf"]);
});

test("hovering gives large and negative values exactly", async () => {
  const page = await open({ program: "grid 1 by 2", input: "-7 9007199254740993\n" });
  assert.equal((await tipOfCell(page, [0, 0], [1, 2]))[1], "value: -7");
  assert.equal((await tipOfCell(page, [0, 1], [1, 2]))[1], "value: 9007199254740993");
});

test("a volume has an isometric view that can be cut, and slices", async () => {
  const page = await open(ASTEROIDS);
  await press(page, "End");
  assert.deepEqual(await tipAt(page, 0.12, 0.5), ["layer 0, row 0, col 0", "rock: '*'", "component: 1"]);
  await press(page, "ArrowDown");
  assert.deepEqual(await tipAt(page, 0.12, 0.5), []);
  await page.click("#as-slice");
  assert.equal(await text(page, "#slice-name"), "layer 1");
  assert.deepEqual(await tipOfCell(page, [1, 1], [2, 2]), ["layer 1, row 1, col 1", "rock: '*'", "component: 2"]);
  await page.fill("#slice", "0");
  assert.deepEqual(await tipOfCell(page, [1, 1], [2, 2]), ["layer 0, row 1, col 1", "space: '.'"]);
});

test("it follows the system's theme until the button is pressed", async () => {
  const page = await open(CHEESE, { colorScheme: "dark" });
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await picture(page);
  assert.equal(await paper(), "rgb(21, 26, 34)");
  await page.click("#theme");
  assert.equal(await paper(), "rgb(255, 255, 255)");
  assert.notEqual(await picture(page), dark);
});

test("it opens at the frame, slice and theme that were asked for", async () => {
  const page = await open({ ...ASTEROIDS, options: ["--frame", "2", "--slice", "1", "--dark"] });
  assert.deepEqual([await frameNumber(page), await text(page, "#slice-name")], [2, "layer 1"]);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(21, 26, 34)");
});

test("the board shrinks with the window", async () => {
  const page = await open(CHEESE);
  await page.setViewportSize({ width: 400, height: 700 });
  await page.waitForFunction(() => document.getElementById("board").clientWidth < 400);
});

test("on a phone everything fits the width, and a tap gives the tip", async () => {
  for (const puzzle of [CHEESE, ASTEROIDS]) {
    const page = await open(puzzle, { viewport: { width: 340, height: 700 }, hasTouch: true });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
    assert.ok((await page.locator("#board").boundingBox()).width > 250);
    assert.ok((await page.locator("#scrubber").boundingBox()).width > 60);
    await page.tap("#board");
    assert.match(await text(page, "#tip"), /row \d+, col \d+/);
  }
});

test("the program, its output and its file's name stay text", async () => {
  const markup = "</script><img src=x><!--";
  const puzzle = { name: "<img src=x>&amp;.grid", program: `# ${markup}\nprint "${markup}"\n`, input: "" };
  const page = await open(puzzle);
  assert.equal(await page.title(), puzzle.name);
  assert.equal(await text(page, "#name"), puzzle.name);
  assert.equal(await text(page, "#program li:first-child"), `# ${markup}`);
  assert.equal(await text(page, "#output"), markup);
  assert.equal(await page.locator("img").count(), 0);
});

test("a fault is the last frame", async () => {
  const page = await open({ program: "grid 1 by 1\nprint 1 / sum(value)\n", input: "0\n", status: 4 });
  await press(page, "End");
  assert.match(await text(page, "#title"), /^Stopped/);
  assert.equal(await text(page, "#program [aria-current]"), "print 1 / sum(value)");
});

test("a scaled grid says so, and keeps its own coordinates", async () => {
  const page = await open({ program: "grid 40 by 4200 { open: '.' }", input: `${".".repeat(4200)}\n`.repeat(40) });
  assert.match(await text(page, "#notes"), /^Scaled down/);
  const [place] = await tipAt(page, 0.5, 0.99);
  assert.ok(Number(place.match(/col (\d+)/)[1]) > 4100, place);
});
