// The playground's links and drafts.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { address, answers, drop, link, loaded, rewrite, visit, visitWith, written } from "./site.mjs";
import { becomes, frameNumber, press, text } from "./support.mjs";

/** @import { Page } from "playwright-core" */

// Version 1, as it was first written. These must open whole in every release, so never change them.
const FIRST_LINK =
  "#v=1&work=eJwljUEKgzAUBa_y-FmkpRJ0Gygue4ls0jaIoN_wjdginsVl1930Al6oRyja7TDMTMS-DWRp9E3TU0ZRukp8S5YULrJ-1iXgu7zejqMX3yI8knicUTiupL6jxPWJEhO2gIVWOkMXA1toozE7jlJzwq0bOB0254jTP-KYMqo5DmmbGeXYKLPD_RRSkJ7sRLtMloo8p3n-AUC-OtE&frame=2";
const FIRST_PROGRAM = "# Größe 🧱\nparam extra = 1\ngrid ? by ? { wall: '#', open: '.' }\nprint count(wall) + extra\n";
const FIRST_DRAFT = { version: 1, saved: 1700000000000, name: "walls", program: FIRST_PROGRAM, input: "#.#\n.#.\n", parameters: { extra: "100" } };

const WALLS = "grid ? by ? { wall: '#', open: '.' }\nprint count(wall)\n";
/** Rows that cannot be compressed into a link. */
const LARGE_INPUT = Array.from({ length: 600 }, () => `${[...randomBytes(400)].map((byte) => "#."[byte % 2]).join("")}\n`).join("");
const LARGE_ANSWER = `${LARGE_INPUT.split("#").length - 1}\n`;

const drafts = (/** @type {Page} */ page) => page.locator("#drafts option").count();

/** @type {(page: Page, fragment?: string) => Promise<Page>} */
async function anotherTab(page, fragment = "") {
  const other = await page.context().newPage();
  await other.goto(address + fragment);
  await loaded(other);
  return other;
}

/** @param {Page} page */
async function reload(page) {
  await page.reload();
  await loaded(page);
}

/** @param {Page} page */
async function assertOpensFirstWork(page) {
  await answers(page, "103\n");
  assert.deepEqual([await written(page, "#source"), await written(page, "#input")], [FIRST_PROGRAM, "#.#\n.#.\n"]);
  assert.equal(await page.inputValue("[name=extra]"), "100");
  assert.match(await page.title(), /^walls/);
}

test("links of version 1 open whole", async () => {
  const page = await visit(FIRST_LINK);
  await assertOpensFirstWork(page);
  await becomes(() => frameNumber(page), 2);
  const example = await anotherTab(page, "#v=1&example=cheese&tab=plan");
  await answers(example, "3\n1\n");
  assert.ok(await example.isVisible("#plan"));
});

test("drafts of version 1 open whole", async () => {
  const page = await visit();
  await page.evaluate((draft) => localStorage.setItem("gridlang-draft-one", JSON.stringify(draft)), FIRST_DRAFT);
  await assertOpensFirstWork(await anotherTab(page));

  await page.evaluate(async (draft) => {
    localStorage.setItem("gridlang-draft-two", JSON.stringify({ ...draft, saved: draft.saved + 1, input: null }));
    const opening = indexedDB.open("gridlang");
    opening.onupgradeneeded = () => opening.result.createObjectStore("inputs");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const writing = opening.result.transaction("inputs", "readwrite");
    writing.objectStore("inputs").put({ name: "map.txt", bytes: new TextEncoder().encode("####\n") }, "two");
    await new Promise((resolve) => (writing.oncomplete = resolve));
  }, FIRST_DRAFT);
  await answers(await anotherTab(page), "104\n");
});

test("Share and the address give a link that another browser opens", async () => {
  const page = await visit();
  await rewrite(page, "#source", FIRST_PROGRAM);
  await rewrite(page, "#input", "##\n");
  await page.fill("[name=extra]", "40");
  await answers(page, "42\n");
  await page.click("#share");
  const shared = await page.inputValue("#shared");
  await becomes(() => page.evaluate(() => location.href.replace(/&frame.*/, "")), shared.replace(/&frame.*/, ""));
  await answers(await visit(new URL(shared).hash), "42\n");
});

test("the address follows the frame", async () => {
  const page = await visit("#v=1&example=cheese");
  await page.click("#forward");
  await press(page, "ArrowRight");
  await becomes(() => page.evaluate(() => location.hash), "#v=1&example=cheese&frame=3");
});

test("a reload straight after an edit loses nothing", async () => {
  const page = await visit(FIRST_LINK);
  await page.fill("[name=extra]", "5");
  await rewrite(page, "#input", "#\n");
  await reload(page);
  await answers(page, "6\n");
  assert.equal(await drafts(page), 1);
});

test("a large input survives a reload, and a link says that it is left out", async () => {
  const page = await visitWith(WALLS);
  await drop(page, "large.txt", Buffer.from(LARGE_INPUT));
  await answers(page, LARGE_ANSWER);
  // Until a large input is stored, the page asks before it is left.
  await becomes(() => page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true }))), true);
  await reload(page);
  await answers(page, LARGE_ANSWER);
  await page.click("#share");
  await becomes(() => text(page, "#notice"), /too large for a link/);
  const other = await visit(new URL(await page.inputValue("#shared")).hash);
  assert.equal(await written(other, "#source"), WALLS);
  assert.match(await text(other, "#notice"), /input was too large/);
});

test("opening and editing a link or an example leaves the visitor's draft as it was", async () => {
  const page = await visit();
  await rewrite(page, "#source", "print 1");
  const own = await page.inputValue("#menu");
  await page.evaluate((fragment) => (location.hash = fragment), link({ program: "print 2" }));
  await answers(page, "2\n");
  await answers(await anotherTab(page), "1\n");
  await page.bringToFront();
  await rewrite(page, "#source", "print 3");
  await page.selectOption("#menu", "example maze");
  await rewrite(page, "#source", "print 4");
  assert.equal(await drafts(page), 3);
  await page.goBack();
  await answers(page, "3\n");
  await page.selectOption("#menu", own);
  await answers(page, "1\n");
});

test("two tabs on one draft both keep their work", async () => {
  const page = await visit();
  await rewrite(page, "#source", "print 1");
  const other = await anotherTab(page);
  await rewrite(other, "#source", "print 2");
  await page.bringToFront();
  await becomes(() => page.evaluate(() => Object.values(localStorage).join()), /print 2/);
  await rewrite(page, "#source", "print 3");
  await Promise.all([reload(page), reload(other)]);
  await answers(page, "3\n");
  await answers(other, "2\n");
});

test("a draft can be deleted, and brought back", async () => {
  const page = await visit();
  await rewrite(page, "#source", "print 1");
  await page.click("#delete");
  await becomes(() => written(page, "#source"), /cheese/);
  assert.equal(await drafts(page), 0);
  await page.click("#notice >> text=Undo");
  await reload(page);
  await answers(page, "1\n");
});

test("when storage is full it says so, and the address keeps the work", async () => {
  const page = await visit();
  await page.evaluate(() => {
    for (let size = 1 << 22, count = 0; size >= 1; ) {
      try {
        localStorage.setItem(`${count++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await rewrite(page, "#source", "print 5");
  await becomes(() => text(page, "#notice"), /not saved/);
  await becomes(() => page.evaluate(() => location.hash), /work=/);
  await reload(page);
  await answers(page, "5\n");
});

test("a link that cannot be opened says why", async () => {
  const page = await visit();
  /** @type {[string, RegExp][]} */
  const cases = [
    [FIRST_LINK.slice(0, -20), /damaged/],
    [FIRST_LINK.replace("v=1", "v=2"), /newer playground/],
    [link({ program: 7 }), /damaged/],
    [link({ program: " ".repeat(5 << 20) }), /more than the 4 MB/],
    ["#v=1&example=none", /gallery does not have/],
  ];
  for (const [fragment, reason] of cases) {
    await page.evaluate((fragment) => (location.hash = fragment), fragment);
    await becomes(() => text(page, "#notice"), reason);
    assert.match(await written(page, "#source"), /cheese/);
  }
});

test("a link's text stays text", async () => {
  const markup = "</pre><img src=x>";
  const program = `# ${markup}\nparam n = 1\nprint "${markup}"\nread x\n`;
  const page = await visit(link({ name: markup, program, input: markup, parameters: { n: "2", [markup]: markup } }));
  await answers(page, `${markup}\n`);
  await becomes(() => text(page, "#problems"), /<\/pre>/);
  await becomes(() => text(page, "#fault-title"), /<\/pre>/);
  await page.fill("[name=n]", markup);
  await becomes(() => text(page, "#problems"), /must be a whole number.*<img/);
  assert.ok((await text(page, "#drafts")).startsWith(markup));
  assert.equal(await page.locator("img:not(.cm-widgetBuffer)").count(), 0);
});

test("once it is loaded it needs no server, even after a run is stopped", async () => {
  const page = await visitWith("print sum([i % 7 for i in 1 to 10 ** 17])");
  await page.context().setOffline(true);
  await page.click("#run:has-text('Stop')");
  await rewrite(page, "#source", "print 8");
  await answers(page, "8\n");
});
