// Runs the interpreter off the page's thread. `../src/lib.rs` is the other side of these imports and exports.

/** @import { Bytes, FromWorker, ToWorker } from "./messages.js" */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} start
 * @property {(length: number) => number} reserve
 * @property {(requestLength: number) => void} answer
 */

/** The first prints go to the page one by one, so that a run which then hangs has shown them. Later ones go in batches. */
const PROMPT_PRINTS = 500;
const BATCH_MILLISECONDS = 50;
const BATCH_BYTES = 1 << 16;

/** @type {Exports} */
let wasm;
/** @type {Promise<void>} */
let started;
/** @type {string | null} */
let panic = null;

const batch = new Uint8Array(BATCH_BYTES);
const printing = { length: 0, sent: 0, prints: 0, room: 0 };

const send = (/** @type {FromWorker} */ message) => postMessage(message);
/** @type {(start: number, length: number) => Bytes} */
const bytesAt = (start, length) => new Uint8Array(wasm.memory.buffer, start >>> 0, length >>> 0);
/** @type {(start: number, length: number) => string} */
const textAt = (start, length) => new TextDecoder().decode(bytesAt(start, length));

function flush() {
  if (printing.length > 0) send({ output: batch.slice(0, printing.length) });
  printing.length = 0;
  printing.sent = performance.now();
}

const imports = {
  milliseconds: () => performance.now(),
  /** @type {(start: number, length: number) => boolean} */
  print(start, length) {
    if (length > printing.room) return false;
    printing.room -= length;
    if (printing.length + length > BATCH_BYTES) flush();
    if (length > BATCH_BYTES) {
      send({ output: bytesAt(start, length).slice() });
      return true;
    }
    batch.set(bytesAt(start, length), printing.length);
    printing.length += length;
    if (printing.prints++ < PROMPT_PRINTS || performance.now() - printing.sent > BATCH_MILLISECONDS) flush();
    return true;
  },
  /** @type {(start: number, length: number) => void} */
  reply(start, length) {
    flush();
    send({ reply: textAt(start, length), memory: wasm.memory.buffer.byteLength });
  },
  /** @type {(start: number, length: number) => void} */
  panicked(start, length) {
    panic = textAt(start, length);
  },
};

/** @param {WebAssembly.Module} module */
async function start(module) {
  wasm = /** @type {Exports} */ ((await WebAssembly.instantiate(module, { page: imports })).exports);
  wasm.start();
}

onmessage = async (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  if ("module" in data) {
    started = start(data.module);
    return;
  }
  try {
    await started;
    const request = new TextEncoder().encode(data.request);
    const input = typeof data.input === "string" ? new TextEncoder().encode(data.input) : data.input;
    const message = bytesAt(wasm.reserve(request.length + input.length), request.length + input.length);
    message.set(request);
    message.set(input, request.length);
    Object.assign(printing, { prints: 0, room: data.mostOutput });
    wasm.answer(request.length);
  } catch (error) {
    flush();
    send({ crash: panic ?? `${error}` });
  }
};
