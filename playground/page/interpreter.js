/** @import { Bytes, FromWorker, Problem, Questions, ToWorker } from "./messages.js" */

/** A module never gives memory back, so a worker that has grown past this is replaced. */
const MOST_IDLE_BYTES = 128 << 20;

/** Why a question got no reply: its worker was stopped, or else it crashed with this message. */
export class Unanswered extends Error {
  /** @param {string | null} crash */
  constructor(crash) {
    super(crash ?? "stopped");
    this.isCrash = crash !== null;
  }

  /** @returns {Problem} */
  get problem() {
    let message = "the interpreter stopped unexpectedly";
    let help = "it ran out of the browser's memory, or this is a bug in gridlang";
    if (/stack|recursion/i.test(this.message)) {
      message = "the program is nested too deeply for this browser";
      help = "name some of its parts with `let`, or run it with the `gridlang` command";
    }
    const rendered = `error: ${message}\n  note: ${this.message}\n  help: ${help}\n`;
    return { topic: null, isError: true, message, help, rendered, inProgram: null, inInput: null, fixes: [] };
  }
}

export async function loadModule() {
  const response = await fetch(WASM_FILE);
  if (!response.ok) throw new Error(`${WASM_FILE}: ${response.status} ${response.statusText}`);
  // The worker is kept as well, so that the page needs its server no more, however many runs are stopped.
  const script = await (await fetch(WORKER_FILE)).blob();
  // Streaming would need a server that knows WebAssembly's media type.
  const module = await WebAssembly.compile(await response.arrayBuffer());
  return { module, script: URL.createObjectURL(new Blob([script], { type: "text/javascript" })) };
}

/** The interpreter in a worker of its own, which is started again whenever it has been lost. */
export class Interpreter {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {{ resolve(reply: any): void, reject(reason: Unanswered): void, onOutput(bytes: Bytes): void, since: number }[]} */
  #waiting = [];

  /** @param {{ module: WebAssembly.Module, script: string }} code */
  constructor(code) {
    this.code = code;
    this.#start();
  }

  /** How long the oldest question has waited, in milliseconds, or null if there is none. */
  get busyFor() {
    return this.#waiting.length === 0 ? null : performance.now() - this.#waiting[0].since;
  }

  #start() {
    const worker = new Worker(this.code.script);
    worker.postMessage(/** @satisfies {ToWorker} */ ({ module: this.code.module }));
    worker.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
      if (worker !== this.#worker) return;
      if ("output" in data) return this.#waiting[0].onOutput(data.output);
      if ("crash" in data) return this.#discard(data.crash);
      this.#waiting.shift()?.resolve(JSON.parse(data.reply));
      if (data.memory > MOST_IDLE_BYTES && this.#waiting.length === 0) this.#discard(null);
    };
    worker.onerror = (event) => this.#discard(event.message ?? "the worker could not start");
    return (this.#worker = worker);
  }

  /** @param {string | null} crash */
  #discard(crash) {
    this.#worker?.terminate();
    this.#worker = null;
    for (const { reject } of this.#waiting.splice(0)) reject(new Unanswered(crash));
  }

  /** Ends whatever it is doing. */
  stop() {
    if (this.#waiting.length > 0) this.#discard(null);
  }

  /**
   * Questions are answered in order. It rejects only with {@link Unanswered}.
   * @template {keyof Questions} Ask
   * @param {Ask} ask
   * @param {Questions[Ask][0]} members
   * @param {{ input?: string | Bytes, mostOutput?: number, onOutput?(bytes: Bytes): void }} streams
   * @returns {Promise<Questions[Ask][1]>}
   */
  ask(ask, members, { input = "", mostOutput = 0, onOutput = () => {} } = {}) {
    const worker = this.#worker ?? this.#start();
    // Half of a surrogate pair is no text to Rust. Its replacement is as long, so places stay right.
    const request = JSON.stringify({ ask, ...members }, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
    worker.postMessage(/** @satisfies {ToWorker} */ ({ request, input, mostOutput }));
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject, onOutput, since: performance.now() }));
  }
}
