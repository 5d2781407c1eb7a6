// The library without `host`, run as WebAssembly that is given no imports. `.ci/wasm` runs this.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

/** @typedef {Record<string, (...numbers: number[]) => number>} Runner */

const compiled = new WebAssembly.Module(readFileSync(process.env.GRIDLANG_WASM ?? assert.fail("set GRIDLANG_WASM")));
const start = () => /** @type {Runner} */ (new WebAssembly.Instance(compiled, {}).exports);
const released = (/** @type {string} */ name) => readFileSync(new URL(`../release/1.0/${name}`, import.meta.url), "utf8");

/** @type {(runner: Runner, program: string, input?: string, timeout?: number) => string} */
function run(runner, program, input = "", timeout = 0) {
  for (const byte of Buffer.from(program + input)) runner.push(byte);
  runner.run(Buffer.byteLength(program), timeout);
  const bytes = [];
  for (let byte = runner.pop(); byte >= 0; byte = runner.pop()) bytes.push(byte);
  return Buffer.from(bytes.reverse()).toString();
}

for (const file of ["language.jsonl", "run.jsonl"]) {
  test(`the runs of ${file} end as they did in release 1.0`, () => {
    const runner = start();
    for (const line of released(file).trimEnd().split("\n")) {
      const recording = JSON.parse(line);
      /** @type {string[]} */
      const words = recording.arguments;
      const named = (/** @type {string} */ extension) => {
        const name = words.find((word) => word.startsWith("programs/") && word.endsWith(extension));
        return name === undefined ? null : released(name);
      };
      const program = named(".grid") ?? recording.arguments.at(-1);
      const input = named(".in") ?? recording.input;
      assert.equal(run(runner, program, input), `${recording.code ?? "ok"}\n${recording.output}`, program);
    }
  });
}

test("work that a host would share among threads is done alone", () => {
  assert.equal(run(start(), "grid 17000 by 3 filled 0; print count(components of ((row + col) % 2 == 0))"), "ok\n25500\n");
});

test("a grid beyond a 32-bit address space is refused", () => {
  for (const sizes of ["65536 by 65536", "200000 by 200000", "2 ** 32 + 1", "2 by 2 ** 32"]) {
    const ending = run(start(), `grid ${sizes} filled 0; print sum(value + col), count(components of (col % 2 == 0))`);
    assert.match(ending, /^E080[13]\n$/, sizes);
  }
});

test("a timeout is refused without a clock, and kept with one", () => {
  const runner = start();
  const endless = "print sum([i % 7 for i in 1 to 10 ** 17])";
  assert.equal(run(runner, endless, "", 20), "E0808\n");
  runner.start_clock();
  assert.equal(run(runner, endless, "", 20), "E0802\n");
});
