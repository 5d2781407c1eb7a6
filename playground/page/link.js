// A link is a fragment, which browsers never send to a server. docs/playground.md gives its format.

import { VERSION, workFrom } from "./work.js";

/** @import { Work } from "./work.js" */

/** Longer links are cut by some of the places that they are pasted in, so an input that would pass this is left out. */
const LONGEST_LINK = 8000;
/** No longer input could fit, so none is even packed. */
const LONGEST_LINKED_INPUT = 1 << 18;
/** A short link could otherwise unpack to gigabytes. */
const MOST_UNPACKED_BYTES = 4 << 20;

/** A link that cannot be opened. Its message is for the visitor. */
export class BadLink extends Error {}

/** @param {unknown} value */
async function pack(value) {
  const stream = new Blob([JSON.stringify(value)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text */
async function unpack(text) {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const pieces = [];
  let length = 0;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    length += piece.value.length;
    if (length > MOST_UNPACKED_BYTES) throw new BadLink("This link holds more than the 4 MB that a link may.");
    pieces.push(piece.value);
  }
  return JSON.parse(await new Blob(pieces).text());
}

/**
 * The fragment's members that hold the work, and whether its input is among them.
 * @param {Work} work
 */
export async function linkTo({ name, program, input, parameters }) {
  if (typeof input === "string" && input.length <= LONGEST_LINKED_INPUT) {
    const packed = await pack({ name, program, input, parameters });
    // A long program makes a long link anyway, and a short input adds little to it.
    if (packed.length <= LONGEST_LINK || input.length <= 1000) return { members: `v=${VERSION}&work=${packed}`, hasInput: true };
  }
  return { members: `v=${VERSION}&work=${await pack({ name, program, input: null, parameters })}`, hasInput: false };
}

/** @param {string} name */
export const linkToExample = (name) => `v=${VERSION}&example=${name}`;

/**
 * @param {URLSearchParams} members
 * @returns {Promise<{ example: string } | { work: Work, hasInput: boolean } | null>} Null if the address is no link.
 * @throws {BadLink}
 */
export async function readLink(members) {
  if (!["v", "example", "work"].some((name) => members.has(name))) return null;
  if (Number(members.get("v")) > VERSION) throw new BadLink("This link was made by a newer playground than this one.");
  const damaged = new BadLink("This link is damaged. Part of it may have been lost when it was copied.");
  if (members.get("v") !== "1") throw damaged;
  const example = members.get("example");
  if (example !== null) return { example };
  const stored = await unpack(members.get("work") ?? "").catch((error) => {
    throw error instanceof BadLink ? error : damaged;
  });
  const work = workFrom(stored);
  if (work === null) throw damaged;
  return { work, hasInput: stored.input !== null };
}
