// Serves the site that `playground/build` wrote, and works it as a visitor would.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { after } from "node:test";
import { deflateSync } from "node:zlib";
import { becomes, newPage, press, root, text } from "./support.mjs";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

const site = join(root, "target/playground");
assert.ok(existsSync(site), "run playground/build first");

// The plainest of hosts: the site is in a subfolder, and WebAssembly has no media type.
const server = createServer((request, response) => {
  const path = join(site, request.url === "/play/" ? "index.html" : basename(request.url ?? ""));
  const type = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" }[extname(path)];
  if (!request.url?.startsWith("/play/") || !existsSync(path)) response.writeHead(404).end();
  else response.writeHead(200, { "content-type": type ?? "application/octet-stream" }).end(readFileSync(path));
});
await once(server.listen(0, "127.0.0.1"), "listening");
server.unref();
after(() => server.closeAllConnections());

export const address = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/play/`;

/** @param {object} work */
export const link = (work) => `#v=1&work=${deflateSync(JSON.stringify(work)).toString("base64url")}`;

export const loaded = (/** @type {Page} */ page) => page.waitForSelector("#loading", { state: "detached" });
export const settled = (/** @type {Page} */ page) => page.waitForSelector('#status[data-state]:not([data-state="running"])', { state: "attached" });

/**
 * @param {string} fragment
 * @param {BrowserContextOptions} settings
 */
export async function visit(fragment = "", settings = {}) {
  const page = await newPage(address.replace("play/", ""), settings);
  await page.goto(address + fragment);
  await loaded(page);
  return page;
}

/** @type {(program: string, input?: string, more?: string) => Promise<Page>} */
export const visitWith = (program, input = "", more = "") => visit(link({ program, input }) + more);

/** @type {(page: Page, expected: string | RegExp) => Promise<void>} */
export const answers = (page, expected) => becomes(() => text(page, "#answer"), expected);

/**
 * An editor's text, if it is short enough to be all on the page.
 * @type {(page: Page, editor: string) => Promise<string>}
 */
export const written = async (page, editor) => (await page.locator(`${editor} .cm-line:not(:has(.cm-placeholder))`).allTextContents()).join("\n");

/** @type {(page: Page, editor: string, replacement: string) => Promise<void>} */
export async function rewrite(page, editor, replacement) {
  await page.focus(`${editor} .cm-content`);
  await press(page, "Control+a");
  await page.keyboard.insertText(replacement);
}

/** @type {(page: Page, name: string, bytes: Buffer) => Promise<void>} */
export async function drop(page, name, bytes) {
  await page.locator("#input-pane").evaluate((pane, [name, base64]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
    pane.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, [name, bytes.toString("base64")]);
}
