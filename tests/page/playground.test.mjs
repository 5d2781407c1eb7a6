// Writing, running, drawing and watching in the playground.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { answers, drop, link, rewrite, settled, visit, visitWith, written } from "./site.mjs";
import { PHONE, PHONE_ON_ITS_SIDE, becomes, box, folder, frameNumber, gridlang, placeOf, press, root, source, text, touch } from "./support.mjs";

/** @import { Page } from "playwright-core" */

const ROOMS = "grid ? by ? { wall: '#', open: '.' }\nprint count(components of open)\n";
const ENDLESS = "print 7\nprint sum([i % 7 for i in 1 to 10 ** 17])\n";

const status = (/** @type {Page} */ page) => text(page, "#status");
const problems = (/** @type {Page} */ page) => text(page, "#problems");

/** @type {(page: Page, sizes: number[], ...cells: number[][]) => Promise<void>} */
async function stroke(page, sizes, ...cells) {
  await settled(page);
  for (const [index, cell] of cells.entries()) {
    const { x, y } = await placeOf(page, "#sheet", cell, sizes);
    await page.mouse.move(x, y);
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

test("it opens on the melting cheese, already run and playing", async () => {
  const page = await visit("", { reducedMotion: "no-preference" });
  assert.equal(await written(page, "#source"), source("programs/cheese.grid"));
  await answers(page, gridlang(["run", join(root, "programs/cheese.grid")], source("docs/cheese.in")).stdout);
  assert.match(await status(page), /^Ran in .* m?s$/);
  await becomes(async () => (await frameNumber(page)) > 2, true);
  await page.click("#plan-tab");
  assert.equal(await text(page, "#plan"), gridlang(["plan", join(root, "programs/cheese.grid")]).stdout);
});

test("every gallery program gives the command's output, and has a trace", async () => {
  const page = await visit();
  const files = readdirSync(join(root, "programs"), { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".grid"));
  assert.equal(await page.locator("#examples option").count(), files.length + 1);
  for (const file of files) {
    const path = join("programs", file);
    await page.selectOption("#menu", `example ${basename(file, ".grid")}`);
    await settled(page);
    assert.equal(await text(page, "#answer"), gridlang(["run", join(root, path)], source(path.replace(/grid$/, "in"))).stdout, file);
    await page.waitForSelector("#watch-cover", { state: "hidden" });
    assert.equal(await problems(page), "", file);
  }
});

test("words are coloured, and explained by pointer and by key", async () => {
  const page = await visitWith(`# 🧀 é\n${ROOMS}`, "..\n");
  await becomes(() => page.locator(".word-keyword").allTextContents(), ["grid", "by", "print", "components", "of"]);
  assert.deepEqual(await page.locator(".word-comment, .word-text, .word-builtin").allTextContents(), ["# 🧀 é", "'#'", "'.'", "count"]);
  await page.hover(".word-builtin");
  assert.match(await text(page, ".cm-tooltip-hover"), /^count\(/);
  await page.click(".word-name >> nth=0");
  await page.mouse.move(0, 0);
  await press(page, "F1");
  await becomes(() => text(page, ".cm-tooltip-hover"), /wall/);
});

test("a mistake is underlined and listed, and its fix mends it", async () => {
  const page = await visitWith(`# 🧀\n${ROOMS.replace("of open", "of opn")}`, ".#.\n");
  await becomes(() => page.locator(".cm-lintRange-error").allTextContents(), ["opn"]);
  assert.equal(await status(page), "Not run");
  await page.click("#problems >> text=Explain");
  await becomes(() => text(page, "#explanation"), gridlang(["explain", (await problems(page)).match(/E\d+/)?.[0] ?? ""]).stdout);
  await press(page, "Escape");
  await page.click("#problems .fix");
  await answers(page, "2\n");
  await page.waitForSelector("#problems", { state: "hidden" });
});

test("it completes, indents and formats", async () => {
  const page = await visitWith("grid ? by ? {wall:'#',open:'.'}\n", "#.\n");
  await page.focus("#source .cm-content");
  await press(page, "Control+End");
  await page.keyboard.type("repeat 2 times {\nprint perim");
  await becomes(() => page.locator(".cm-completionLabel").allTextContents(), ["perimeter"]);
  await page.click(".cm-completionLabel");
  await page.keyboard.type("(wall)+1");
  await answers(page, "5\n5\n");
  const typed = "grid ? by ? {wall:'#',open:'.'}\nrepeat 2 times {\n  print perimeter(wall)+1\n}";
  assert.equal(await written(page, "#source"), typed);
  await page.click("#format");
  await becomes(() => written(page, "#source"), gridlang(["fmt", "-"], typed).stdout);
});

test("an input error points into the input", async () => {
  const page = await visitWith(ROOMS, "..\n");
  await rewrite(page, "#input", "...\n.?.\n");
  await becomes(() => page.locator("#input .cm-lintRange-error").allTextContents(), ["?"]);
  await page.click("#problems >> text=Input line 2");
  await page.keyboard.type("#");
  await answers(page, "1\n");
  assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
});

test("a dropped file is the input, however it was saved, or else the program", async () => {
  const page = await visitWith(ROOMS);
  await drop(page, "windows.txt", Buffer.from("\ufeff.#.\r\n.#.\r\n"));
  await answers(page, "2\n");
  assert.equal(await written(page, "#input"), ".#.\n.#.\n");
  await drop(page, "wide.txt", Buffer.from("\ufeff.#.#.\r\n", "utf16le"));
  await answers(page, "3\n");
  assert.equal(await text(page, "#attachment-name"), "wide.txt, 16 bytes");
  await page.click("#detach");
  await answers(page, "2\n");
  await drop(page, "cells.grid", Buffer.from("grid ? by ? of chars\nprint count(cells)\n"));
  await answers(page, "6\n");
});

test("a param is a field", async () => {
  const page = await visitWith("param side = 3\nprint side * 2\n");
  await answers(page, "6\n");
  await page.fill("[name=side]", "-4000000000000000001");
  await answers(page, "-8000000000000000002\n");
  await page.fill("[name=side]", "many");
  await becomes(() => problems(page), /`?side`? must be a whole number/);
  await page.fill("[name=side]", "");
  await press(page, "ArrowUp");
  await answers(page, "8\n");
});

test("Random makes inputs that the program accepts", async () => {
  const program = "read n in 2 to 5\ngrid n by n { wall: '#', open: '.' }\nprint n, count(wall)\n";
  const page = await visitWith(program);
  await becomes(() => status(page), /^Failed/);
  await page.click("#random");
  await answers(page, /^\d/);
  assert.equal(await text(page, "#answer"), gridlang(["run", "-e", program], await written(page, "#input")).stdout);
});

test("an endless run shows what it has printed, can be stopped, and the next run works", async () => {
  const page = await visitWith(ENDLESS);
  await answers(page, "7\n");
  await page.hover(".word-builtin");
  assert.match(await text(page, ".cm-tooltip-hover"), /^sum\(/);
  await page.click("#run:has-text('Stop')");
  await becomes(() => status(page), /^Stopped after/);
  await page.click("#run");
  await becomes(() => text(page, "#run-label"), "Stop");
  await rewrite(page, "#source", "print 8");
  await answers(page, "8\n");
});

test("a link's program runs under the limits on time, memory and output", async () => {
  const page = await visitWith(ENDLESS);
  await becomes(() => problems(page), /E0802.*Run button/s);
  await rewrite(page, "#source", "grid 30000 by 30000 filled 0\nlet big = row * col\nprint sum(big), max(big)");
  await becomes(() => problems(page), /E0801.*256 MiB/s);
  await rewrite(page, "#source", "grid 500 by 500 filled 123456789\nrepeat 10 ** 9 times { print value }");
  await becomes(() => problems(page), /E0806/);
  assert.match(await text(page, "#output-cut"), /Save all 3\d\.\d MB/);
  await rewrite(page, "#source", "print 8");
  await answers(page, "8\n");
});

test("the deepest nesting that the language allows runs or is refused, and the next run works", async () => {
  const page = await visitWith(`print ${"1 + ".repeat(2490)}1`);
  await settled(page);
  await becomes(async () => (await text(page, "#answer")) + (await problems(page)), /^2491\n$|too deeply for this browser/);
  await rewrite(page, "#source", "print 8");
  await answers(page, "8\n");
});

test("a stroke paints the input's text, changes the answer, and is undone at once", async () => {
  const page = await visitWith(ROOMS, ".....\n.....\n.....\n", "&tab=draw");
  await answers(page, "1\n");
  await stroke(page, [3, 5], [0, 1], [1, 1], [2, 1]);
  await answers(page, "2\n");
  await stroke(page, [3, 5], [1, 2], [1, 4]);
  await answers(page, "3\n");
  await page.click("#brushes >> text=open");
  await stroke(page, [3, 5], [0, 1]);
  assert.equal(await written(page, "#input"), ".....\n.####\n.#...\n");
  await page.click("#undo");
  await press(page, "Control+z");
  assert.equal(await written(page, "#input"), ".#...\n.#...\n.#...\n");
});

test("a finger paints, and a pinch does not", async () => {
  const page = await visit(`${link({ program: ROOMS, input: "...\n...\n...\n" })}&tab=draw`, PHONE);
  await settled(page);
  await page.locator("#undo").evaluate((button) => button.scrollIntoView({ block: "end" }));
  const places = (/** @type {number[][]} */ ...cells) => Promise.all(cells.map((cell) => placeOf(page, "#sheet", cell, [3, 3])));
  await touch(page, await places([0, 1], [1, 1], [2, 1]));
  await answers(page, "2\n");
  assert.ok((await box(page, "#answer")).y > 0);
  await touch(page, await places([1, 0], [1, -0.3]), await places([1, 2], [1, 2.3]));
  assert.equal(await written(page, "#input"), ".#.\n.#.\n.#.\n");
});

test("painting changes one cell's text, however the grid is written", async () => {
  const cases = [
    ["read n\ngrid 2 by 2 { a: 100, b: 0 }\nread m", "0\n0  0\n0\t0\n0\n", "0\n0  0\n100\t100\n0\n"],
    ["grid 2 by 2 of digits { a: 1, b: 0 }", "00\n00\n", "00\n11\n"],
    ["grid 2 by 2 { a: 1, b: 0 }", "grid = [[0, 0], [0, 0]]", "grid = [[0, 0], [1, 1]]"],
    ["grid 2 by 2 { a: '🧀', b: 'é' }", "🧀é\néé\n", "🧀é\n🧀🧀\n"],
    ["grid 2 by 2 { a: '#', b: ' ' }", "#\n\n", "#\n##\n"],
  ];
  const page = await visit();
  for (const [program, before, after] of cases) {
    await page.evaluate((fragment) => (location.hash = fragment), `${link({ program, input: before })}&tab=draw`);
    await becomes(() => written(page, "#source"), program);
    await stroke(page, [2, 2], [1, 1], [1, 0]);
    assert.equal(await written(page, "#input"), after);
  }
});

test("any case and layer can be painted, with any value that the program takes", async () => {
  const page = await visitWith("repeat 2 times {\n  grid 2 by 1 by 2\n  print sum(value)\n}", "1 1\n1 1\n2 2\n2 2\n", "&tab=draw");
  await page.fill("#other-value", "-50");
  await stroke(page, [1, 2], [0, 0]);
  await page.fill("#page", "3");
  assert.equal(await text(page, "#page-name"), "case 2, layer 1");
  await stroke(page, [1, 2], [0, 1]);
  await answers(page, "-47\n-44\n");
});

test("the keyboard alone reaches every part, and paints", async () => {
  const page = await visitWith(ROOMS, "...\n");
  await page.waitForSelector("#watch-cover", { state: "hidden" });
  const focused = () => page.evaluate(() => document.activeElement?.id || document.activeElement?.ariaLabel);
  const tabTo = async (/** @type {string} */ wanted) => {
    for (let presses = 0; (await focused()) !== wanted; presses++) {
      assert.ok(presses < 12, `Tab does not come to ${wanted}`);
      await press(page, "Tab");
    }
  };
  for (const part of ["menu", "run", "share", "Program", "random", "Input", "answer", "watch-tab"]) await tabTo(part);
  await press(page, "ArrowRight");
  await tabTo("sheet");
  await press(page, "ArrowLeft", "Space");
  await answers(page, "2\n");
  await press(page, "2", "Enter");
  await answers(page, "1\n");
});

test("the trace marks its line in the editor, keeps its place through an edit, and is saved as the command's page", async () => {
  const page = await visit("#v=1&example=cheese&frame=2");
  await becomes(() => frameNumber(page), 2);
  await page.click("#forward");
  await press(page, "End");
  assert.equal(await text(page, "#source .traced"), "print count(melt.last)");
  await page.focus("#source .cm-content");
  await press(page, "Control+End");
  await page.keyboard.insertText("print 99");
  await becomes(() => text(page, "#output"), "3\n1\n99\n");

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save-trace")]);
  const path = join(folder, "own.html");
  gridlang(["trace", "-e", await written(page, "#source"), "--output", path], source("programs/cheese.in"));
  const unnamed = (/** @type {string} */ file) => readFileSync(file, "utf8").replace(/"name":"(cheese|\\u003cprogram>)","notes"/, "");
  assert.equal(unnamed(await download.path()), unnamed(path));
});

test("it follows the system's theme, and remembers another", async () => {
  const page = await visit("", { colorScheme: "dark" });
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await paper(), "rgb(21, 26, 34)");
  await page.click("#theme");
  await page.reload();
  await becomes(paper, "rgb(255, 255, 255)");
});

test("on a phone it fits the width, its buttons can be tapped, and a board fits the screen with its controls", async () => {
  for (const screen of [PHONE, PHONE_ON_ITS_SIDE]) {
    const page = await visit("", screen);
    await page.waitForSelector("#watch-cover", { state: "hidden" });
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= screen.viewport.width);
    const sizes = await page.locator("button:visible, select").evaluateAll((all) => all.map((each) => ({ id: each.id, ...each.getBoundingClientRect().toJSON() })));
    assert.deepEqual(sizes.filter(({ width, height }) => width < 44 || height < 44), []);
    assert.ok((await box(page, "#board-pane")).height <= screen.viewport.height);
    assert.ok((await box(page, "#room")).height > 180);
  }
});
