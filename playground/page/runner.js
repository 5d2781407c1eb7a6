import { element } from "../../src/trace/page/elements.js";
import { Output, duration } from "./output.js";

/** @import { Interpreter, Unanswered } from "./interpreter.js" */
/** @import { Bytes, Job, Problem, Questions } from "./messages.js" */
/** @import { Work } from "./work.js" */

/**
 * A run that came to an end by itself.
 * @typedef {{ work: Work, seconds: number | null, reply: Questions["run"][1] }} Run
 */

/** For a run that nobody asked for by pressing Run, such as a link's. */
const UNASKED_SECONDS = 10;
const MOST_OUTPUT_BYTES = 32e6;
const MOST_TRACE_BYTES = 100e6;
/** Run turns into Stop only for work that takes longer than this. */
const NOTICEABLE_MILLISECONDS = 200;

/** @type {(work: Work, seconds: number | null) => Job} */
const jobOf = ({ program, parameters }, seconds) => ({ program, parameters, seconds });
/** @param {Work} work */
const inputOf = ({ input }) => (typeof input === "string" ? input : input.bytes);

/** Has one worker do all that runs the program. A new run ends whatever it was doing. */
export class Runner {
  output = new Output();
  #due = 0;
  #tasks = 0;
  /** Counts the changes to the work, so that a reply can tell that it is about an earlier text. */
  #changes = 0;

  /**
   * @param {Interpreter} interpreter
   * @param {{ work(): Work, onProblems(problems: Problem[]): void, onRun(run: Run | null): void }} page
   */
  constructor(interpreter, page) {
    this.interpreter = interpreter;
    this.page = page;
  }

  get isStoppable() {
    return element("run").dataset.stops === "true";
  }

  /** @param {boolean} stops */
  #offer(stops) {
    element("run").dataset.stops = `${stops}`;
    element("run-label").textContent = stops ? "Stop" : "Run";
  }

  /**
   * Offers Stop while a reply is awaited. Gives the reason if none comes.
   * @template Reply
   * @param {Promise<Reply>} asked
   * @param {() => void} onSlow
   * @returns {Promise<Reply | Unanswered>}
   */
  async #await(asked, onSlow = () => {}) {
    this.#tasks++;
    const slow = setTimeout(() => {
      this.#offer(true);
      onSlow();
    }, NOTICEABLE_MILLISECONDS);
    const reply = await asked.catch((/** @type {Unanswered} */ reason) => reason);
    clearTimeout(slow);
    if (--this.#tasks === 0) this.#offer(false);
    return reply;
  }

  /**
   * Runs after a pause. Further changes put it off, unless they are part of a stroke whose answer should keep up.
   * @param {number} milliseconds
   */
  runSoon(milliseconds, keepsUp = false) {
    this.#changes++;
    element("status").dataset.state = "running";
    if (keepsUp && this.#due !== 0) return;
    clearTimeout(this.#due);
    this.#due = window.setTimeout(() => this.run(), milliseconds);
  }

  stop() {
    this.interpreter.stop();
  }

  /** @param {number | null} seconds */
  async run(seconds = UNASKED_SECONDS) {
    const { output, page } = this;
    clearTimeout(this.#due);
    this.#due = 0;
    const change = ++this.#changes;
    const work = page.work();
    const started = performance.now();
    this.stop();
    output.clear();
    element("status").dataset.state = "running";
    const streams = { input: inputOf(work), mostOutput: MOST_OUTPUT_BYTES, onOutput: output.add.bind(output) };
    const reply = await this.#await(this.interpreter.ask("run", jobOf(work, seconds), streams), () => {
      output.setStatus("running", "Running…");
      output.show();
    });
    if (change !== this.#changes) {
      // In the middle of a stroke, an answer that is one cell behind is better than none.
      if (!(reply instanceof Error) && this.#due !== 0 && !reply.isRefused) output.show();
      return;
    }

    output.show();
    if (reply instanceof Error) {
      output.setStatus(reply.isCrash ? "failed" : "stopped", `Stopped after ${duration(performance.now() - started)}`);
      page.onProblems(reply.isCrash ? [reply.problem] : []);
      page.onRun(null);
      return;
    }
    if (reply.milliseconds === undefined) output.setStatus("failed", "Not run");
    else if (reply.problems.some(({ isError }) => isError)) output.setStatus("failed", `Failed after ${duration(reply.milliseconds)}`);
    else output.setStatus("done", `Ran in ${duration(reply.milliseconds)}`);
    page.onProblems(reply.problems);
    page.onRun({ work, seconds, reply });
  }

  /**
   * The recording of a run as JSON, or as a whole page. It is a problem if that fails, and null if it is stopped.
   * @param {Run} run
   * @param {boolean} asPage
   */
  async trace({ work, seconds }, asPage) {
    /** @type {Bytes[]} */
    const pieces = [];
    const streams = { input: inputOf(work), mostOutput: MOST_TRACE_BYTES, onOutput: pieces.push.bind(pieces) };
    const reply = await this.#await(this.interpreter.ask("trace", { ...jobOf(work, seconds), name: work.name, asPage }, streams));
    if (reply instanceof Error) return reply.isCrash ? reply.problem : null;
    return reply.problems.at(0) ?? new Blob(pieces);
  }

  /** Null if it is stopped. */
  async generate() {
    this.stop();
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    const reply = await this.#await(this.interpreter.ask("generate", { ...jobOf(this.page.work(), UNASKED_SECONDS), seed }));
    if (reply instanceof Error) return reply.isCrash ? { problems: [reply.problem] } : null;
    return reply;
  }
}
