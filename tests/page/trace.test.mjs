// The page that `gridlang trace --output x.html` writes.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { PHONE, PHONE_ON_ITS_SIDE, becomes, box, folder, frameNumber, gridlang, newPage, placeOf, press, source, text, touch } from "./support.mjs";

/** @import { Page } from "playwright-core" */

const CHEESE = { program: source("programs/cheese.grid"), input: source("docs/cheese.in") };
const ASTEROIDS = { program: source("programs/asteroids.grid"), input: "2\n**\n..\n..\n.*\n" };
const LABYRINTH = { program: source("programs/gallery/labyrinth.grid"), input: "3 4\nA.#B\n#.#.\n#...\n" };
const LARGE = { program: "grid 300 by 300 filled 0\nlet rows = row", input: "" };

/**
 * Traces the puzzle and opens its page.
 * @param {{ program: string, input: string, name?: string, options?: string[], status?: number }} puzzle
 * @param {import("playwright-core").BrowserContextOptions} settings
 */
async function open({ program, input, name = "program.grid", options = [], status = 0 }, settings = {}) {
  writeFileSync(join(folder, name), program);
  const traced = gridlang(["trace", name, "--output", "page.html", ...options], input);
  assert.equal(traced.status, status, `${traced.error ?? traced.stderr}`);

  const address = pathToFileURL(join(folder, "page.html")).href;
  const page = await newPage(address, settings);
  await page.goto(address);
  await page.waitForSelector("#program [aria-current]");
  return page;
}

/** @type {(page: Page, canvas?: string) => Promise<string>} */
const picture = (page, canvas = ".board") =>
  page.locator(canvas).evaluate(async (/** @type {HTMLCanvasElement} */ element) => {
    await new Promise(requestAnimationFrame);
    return element.toDataURL();
  });

const tip = async (/** @type {Page} */ page) => ((await page.isVisible(".tip")) ? (await text(page, ".tip")).split("\n") : []);

/**
 * The tip's lines with the pointer so many pixels from the middle of the board.
 * @type {(page: Page, down: number, across: number) => Promise<string[]>}
 */
async function tipAt(page, down, across) {
  const { x, y, width, height } = await box(page, "#room");
  await page.mouse.move(x + width / 2 + across, y + height / 2 + down);
  return tip(page);
}

/** @type {(page: Page, cell: number[], sizes: number[]) => Promise<string[]>} */
async function tipOfCell(page, cell, sizes) {
  const { x, y } = await placeOf(page, "#room", cell, sizes);
  await page.mouse.move(x, y);
  return tip(page);
}

/** @type {(page: Page, down: number, across: number) => Promise<number[]>} */
const cellAt = async (page, down, across) => ((await tipAt(page, down, across))[0].match(/-?\d+/g) ?? []).map(Number);
/** How many columns there are in 200 pixels. */
const columnsInView = async (/** @type {Page} */ page) => (await cellAt(page, 0, 100))[1] - (await cellAt(page, 0, -100))[1];

/** @type {(page: Page, title: RegExp, part?: string) => Promise<void>} */
async function stepTo(page, title, part = "#title") {
  for (let steps = 0; !title.test(await text(page, part)); steps++) {
    assert.ok(steps < 100, `no frame matches ${title}`);
    await press(page, "ArrowRight");
  }
}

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
  const answers = gridlang(["run", "-e", CHEESE.program], CHEESE.input).stdout;
  assert.equal(await text(page, "#output"), answers);
  assert.equal(await text(page, "#program [aria-current]"), "print count(melt.last)");
  assert.notEqual(await picture(page), first);
  await press(page, "Home");
  assert.equal(await picture(page), first);
  assert.equal(await text(page, "#output"), "");
});

test("it plays by itself, and space pauses and plays", async () => {
  const page = await open(CHEESE, { reducedMotion: "no-preference" });
  await becomes(async () => (await frameNumber(page)) > 1, true);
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
  await stepTo(page, /^Round 1$/);
  assert.deepEqual(await tipOfCell(page, [0, 3], [26, 36]), ["row 0, col 3", "air: 0", "in outdoors"]);
  assert.deepEqual(await tipOfCell(page, [8, 12], [26, 36]), ["row 8, col 12", "air: 0"]);
  assert.deepEqual(await tipOfCell(page, [1, 12], [26, 36]), ["row 1, col 12", "air: 0", "changed in this round"]);
  assert.deepEqual(await tipOfCell(page, [-1, 5], [26, 36]), []);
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

test("a volume has a view as cubes that can be cut, and slices", async () => {
  const page = await open(ASTEROIDS);
  await press(page, "End");
  assert.deepEqual(await tipAt(page, -60, -60), ["layer 0, row 0, col 0", "rock: '*'", "component: 1"]);
  await press(page, "ArrowDown");
  assert.deepEqual(await tipAt(page, -60, -60), []);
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
  await becomes(async () => (await tipOfCell(page, [25, 35], [26, 36]))[0], "row 25, col 35");
  assert.ok((await box(page, ".board")).width < 400);
});

test("on a phone everything fits the width, and a tap gives the tip", async () => {
  for (const puzzle of [CHEESE, { ...ASTEROIDS, input: `2\n${"**\n".repeat(4)}` }]) {
    const page = await open(puzzle, PHONE);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
    assert.ok((await box(page, "#scrubber")).width > 200);
    await page.tap(".board");
    assert.match(await text(page, ".tip"), /row \d+, col \d+/);
  }
});

test("the program, its output and its file's name stay text", async () => {
  const markup = "</script><img src=x><!--";
  const puzzle = { name: "<img src=x>&amp;.grid", program: `# ${markup}\nprint "${markup}"\n`, input: "" };
  const page = await open(puzzle);
  assert.equal(await page.title(), puzzle.name);
  assert.equal(await text(page, "#name"), puzzle.name);
  assert.equal(await text(page, "#program li:first-child"), `# ${markup}`);
  assert.equal(await text(page, "#output"), `${markup}\n`);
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
  assert.ok((await cellAt(page, 0, (await box(page, "#room")).width / 2 - 8))[1] > 4100);
});

test("the wheel zooms around the pointer, a drag pans, and Fit shows all again", async () => {
  const page = await open(LARGE);
  const [wide, under] = [await columnsInView(page), await cellAt(page, 90, -120)];
  for (let turns = 0; turns < 8; turns++) await page.mouse.wheel(0, -120);
  await becomes(async () => (await columnsInView(page)) < wide / 8, true);
  assert.deepEqual(await cellAt(page, 90, -120), under);
  await page.mouse.down();
  await tipAt(page, -50, 70);
  await page.mouse.up();
  assert.deepEqual(await cellAt(page, -50, 70), under);
  await press(page, "End");
  assert.deepEqual(await cellAt(page, -50, 70), under);
  await page.click("text=Fit");
  assert.equal(await columnsInView(page), wide);
});

test("keys zoom, pan and read cells", async () => {
  const page = await open(LARGE);
  const wide = await columnsInView(page);
  await page.mouse.move(0, 0);
  await press(page, "+", "+", "+", "+", "+");
  assert.ok((await columnsInView(page)) < wide / 8);
  const [row, column] = await cellAt(page, 5, 5);
  await press(page, "Shift+ArrowRight");
  assert.ok((await cellAt(page, 5, 5))[1] > column);
  await press(page, "Shift+ArrowLeft", "s", "s", "a");
  assert.equal((await tip(page))[0], `row ${row + 2}, col ${column - 1}`);
  await press(page, "0");
  assert.deepEqual([await columnsInView(page), await frameNumber(page)], [wide, 1]);
});

test("a pinch zooms", async () => {
  const page = await open(LARGE, PHONE);
  const wide = await columnsInView(page);
  const { x, y, width, height } = await box(page, "#room");
  const finger = (/** @type {number} */ way) => [20, 40, 80, 120].map((far) => ({ x: x + width / 2 + way * far, y: y + height / 2 }));
  await touch(page, finger(-1), finger(1));
  await becomes(async () => Math.round(wide / (await columnsInView(page))), 6);
});

test("the cell under the pointer is outlined", async () => {
  const page = await open(CHEESE);
  const plain = await picture(page, ".marks");
  await tipAt(page, 0, 0);
  assert.notEqual(await picture(page, ".marks"), plain);
  await page.mouse.move(0, 0);
  assert.equal(await picture(page, ".marks"), plain);
});

test("controls and the board stay where they are, in view, and large enough to tap", async () => {
  const changing = "repeat 2 times {\n  read n\n  grid n by 2 by 2 filled 1\n  let a_region_with_a_very_long_name_that_wraps = row == 0\n}\nprint 1 / 0";
  for (const screen of [PHONE, PHONE_ON_ITS_SIDE]) {
    for (const puzzle of [{ ...CHEESE, input: source("programs/cheese.in") }, { program: changing, input: "1\n3\n", status: 4 }]) {
      const page = await open(puzzle, screen);
      const places = () => page.locator("#stage :is(button, select, input), #room").evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
      const first = await places();
      for (const { width, height, bottom, right } of first.filter(({ width }) => width > 0)) {
        assert.ok(width >= 44 && height >= 44 && bottom <= screen.viewport.height && right <= screen.viewport.width, `${[width, height, bottom, right]}`);
      }
      for (let frames = Number(await page.getAttribute("#scrubber", "max")); frames > 1; frames--) {
        await press(page, "ArrowRight");
        assert.deepEqual(await places(), first);
      }
    }
  }
});

test("the keys still work after a click on the speed menu, the listing or the slice slider", async () => {
  const page = await open(ASTEROIDS);
  for (const control of ["#speed", "#program", "#output", "#slice"]) {
    await page.click(control);
    if (control === "#speed") await press(page, "Escape");
    await press(page, "Home", "ArrowRight");
    assert.equal(await frameNumber(page), 2, control);
  }
  assert.equal(await page.inputValue("#speed"), "1");
});

test("a control that is reached by Tab keeps the keys that it needs", async () => {
  const page = await open(ASTEROIDS);
  await page.focus("#as-slice");
  await press(page, "Tab", "ArrowRight");
  assert.deepEqual([await text(page, "#slice-name"), await frameNumber(page)], ["from layer 1", 1]);
});

test("a volume turns by a drag and by keys, whether it has few cubes or many", async () => {
  for (const side of [3, 80]) {
    const page = await open({ program: `grid ${side} by ${side} by ${side} filled 1`, input: "" });
    assert.equal((await cellAt(page, 10, 10))[1], side - 1);
    await page.mouse.down();
    await tipAt(page, 10, -390);
    await page.mouse.up();
    assert.equal((await cellAt(page, 10, 10))[1], 0);
    await press(page, "0", ...Array(9).fill("s"));
    assert.equal((await cellAt(page, 10, 10))[0], 0);
    // What is drawn is what the pointer finds.
    const isDrawnInMiddle = await page.locator(".board").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
      const [red, green, blue] = canvas.getContext("2d")?.getImageData(canvas.width / 2 + 10, canvas.height / 2 + 10, 1, 1).data ?? [];
      return red > green && green > blue;
    });
    assert.ok(isDrawnInMiddle);
  }
});

test("a flood that surrounds a volume hides it from no side", async () => {
  const program = "grid 3 by 3 by 3 { rock: '#', air: '.' }\nlet outdoors = flood air from border";
  const page = await open({ program, input: `${"...\n".repeat(4)}.#.\n${"...\n".repeat(4)}` });
  await press(page, "End");
  for (let turns = 0; turns < 4; turns++) {
    assert.deepEqual(await cellAt(page, 0, 0), [1, 1, 1]);
    await press(page, ...Array(10).fill("a"));
  }
});

test("an axial grid is hexagons, so the six cells around one are its neighbours", async () => {
  const page = await open({ program: "grid 3 by 3 filled 0\nneighbors axial\nprint count(touching(at(1, 1)))", input: "" });
  const around = [];
  for (let sixth = 0; sixth < 6; sixth++) {
    around.push(await cellAt(page, 88 * Math.sin((sixth * Math.PI) / 3), 88 * Math.cos((sixth * Math.PI) / 3)));
  }
  assert.deepEqual(around, [[1, 2], [2, 1], [2, 0], [1, 0], [0, 1], [0, 2]]);
});

test("a fault is plain from the first frame, with its whole message and its cell", async () => {
  const puzzle = { program: "grid 2 by 3\nlet _doubled = value * 2\nprint sum(6 / value)\n", input: "1 2 3\n4 0 6\n", status: 4 };
  const page = await open(puzzle);
  assert.equal(await text(page, "#fault-title"), "E0702: division by zero in cell (1, 1)");
  assert.equal(await text(page, "#report"), gridlang(["run", "program.grid"], puzzle.input).stderr.replace("program.grid", "program").trimEnd() + "\n");
  assert.equal(await text(page, "#program .faulty"), "print sum(6 / value)");
  assert.equal((await tipOfCell(page, [1, 1], [2, 3])).at(-1), "the run stops at this cell");
  await page.click("#to-fault");
  assert.match(await text(page, "#title"), /^Stopped/);
  assert.equal((await tip(page))[0], "row 1, col 1");
});

test("a run that stops part of the way through its cases does not take that case for the last", async () => {
  const input = Array.from({ length: 30 }, (_, index) => (index === 19 ? "0\n" : "1\n")).join("");
  for (const [loop, context] of [["30 times", "case 20 of 30"], ["until eof", "case 20"]]) {
    const page = await open({ program: `repeat ${loop} {\n  grid 1 by 1\n  print 1 / sum(value)\n}`, input, status: 4 });
    await press(page, "End");
    assert.equal(await text(page, "#context"), context);
  }
});

test("output is whole when one frame of many prints it", async () => {
  const page = await open({ program: "grid 200 by 200 filled 1\nstep 100 times { cells -> 3 - value }\nprint value", input: "" });
  await press(page, "End");
  assert.equal(await text(page, "#output"), gridlang(["run", "program.grid"]).stdout);
});

test("the address follows the frame, and the frame the address", async () => {
  const page = await open(CHEESE);
  await press(page, "PageDown");
  await becomes(() => page.evaluate(() => location.hash), "#11");
  await page.reload();
  await becomes(() => frameNumber(page), 11);
  await page.evaluate(() => (location.hash = "4"));
  await becomes(() => frameNumber(page), 4);
});

test("in mid-wave, hovering gives only the distances that have been reached", async () => {
  const page = await open(LABYRINTH);
  await stepTo(page, /up to distance 2/, "#detail");
  assert.equal((await tipOfCell(page, [1, 1], [3, 4]))[2], "distance: 2");
  assert.equal((await tipOfCell(page, [2, 2], [3, 4]))[2], "distance: not reached yet");
});

test("a grid that has grown keeps its coordinates, and a walker is named", async () => {
  const program = "param far = 1\ngrid 1 by 1 filled 1\noutside 0 growing\nlet p = (-far, -far)\nvalue[p] = 7";
  const page = await open({ program, input: "", options: ["--set", "far=3"] });
  await press(page, "End");
  assert.deepEqual((await tipOfCell(page, [1, 1], [6, 6])).slice(0, 3), ["row -3, col -3", "value: 7", "p = (-3, -3)"]);
});

test("a search over states spreads by cost", async () => {
  const program = "grid 1 by 4 filled 0\nlet trip = explore p = (0, 0) until p == (0, 3) { go p += right cost 5 }\nprint trip.cost";
  const page = await open({ program, input: "" });
  await stepTo(page, /up to cost 5/, "#detail");
  assert.equal((await tipOfCell(page, [0, 1], [1, 4]))[2], "cost: 5");
  assert.equal((await tipOfCell(page, [0, 2], [1, 4]))[2], "cost: not reached yet");
  await press(page, "End");
  assert.deepEqual((await tipOfCell(page, [0, 2], [1, 4])).slice(2), ["cost: 10", "on the route"]);
});
