// The last step of `build`: writes the site from `page/` and the compiled module.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const SITE = "target/playground";
const MODULE = "target/playground-build/wasm32-unknown-unknown/release/gridlang_playground.wasm";
const MOST_COMPRESSED_BYTES = 1_500_000;

/** @type {Set<string>} The folders of the libraries that are in the site. */
const libraries = new Set();

/**
 * Writes a file under a name that changes with its contents, so that no cache can mix two releases. Gives that name.
 * @param {string} name
 * @param {Uint8Array} contents
 */
function publish(name, contents) {
  const published = name.replace(".", `-${createHash("sha256").update(contents).digest("hex").slice(0, 10)}.`);
  writeFileSync(join(SITE, published), contents);
  return published;
}

/**
 * @param {string} name
 * @param {Record<string, string>} constants
 */
async function bundle(name, constants = {}) {
  const define = Object.fromEntries(Object.entries(constants).map(([constant, text]) => [constant, JSON.stringify(text)]));
  const options = { entryPoints: [`playground/page/${name}`], bundle: true, minify: true, define };
  const { outputFiles, metafile } = await build({ ...options, write: false, metafile: true });
  for (const path of Object.keys(metafile.inputs)) {
    const folder = path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
    if (folder) libraries.add(folder);
  }
  return publish(name, outputFiles[0].contents);
}

function addCrates() {
  const cargo = (/** @type {string[]} */ ...words) =>
    execFileSync("cargo", [...words, "--manifest-path", "playground/Cargo.toml"], { encoding: "utf8", maxBuffer: 1 << 26 });
  const linked = cargo("tree", "--target", "wasm32-unknown-unknown", "--edges", "normal,no-proc-macro", "--prefix", "none");
  const { packages } = JSON.parse(cargo("metadata", "--format-version", "1", "--filter-platform", "wasm32-unknown-unknown"));
  for (const { name, version, source, manifest_path: manifest } of packages) {
    if (source !== null && linked.includes(`\n${name} v${version}`)) libraries.add(dirname(manifest));
  }
}

/** Each licence's text once, under the libraries that come with it. */
function licenses() {
  /** @type {Map<string, string[]>} */
  const users = new Map();
  for (const folder of libraries) {
    for (const file of readdirSync(folder, { withFileTypes: true })) {
      if (!file.isFile() || !/^(licen[cs]e|copying|copyright|notice)/i.test(file.name)) continue;
      const text = readFileSync(join(folder, file.name), "utf8").trim();
      users.set(text, [...(users.get(text) ?? []), folder.includes("node_modules/") ? folder.replace(/^.*node_modules\//, "") : basename(folder)]);
    }
  }
  return [...users].map(([text, names]) => `==== ${names.join(", ")}\n\n${text}\n`).join("\n");
}

const wasm = readFileSync(MODULE);
const compressed = gzipSync(wasm, { level: 9 }).length;
if (compressed > MOST_COMPRESSED_BYTES) throw new Error(`the module is ${compressed} bytes with gzip, over the limit of ${MOST_COMPRESSED_BYTES}`);

rmSync(SITE, { recursive: true, force: true });
mkdirSync(SITE, { recursive: true });
const constants = {
  WASM_FILE: publish("gridlang.wasm", wasm),
  WORKER_FILE: await bundle("worker.js"),
  LARGE_CHEESE: readFileSync("docs/cheese.in", "utf8"),
};
/** @type {Record<string, string>} */
const parts = {
  wasm: constants.WASM_FILE,
  script: await bundle("main.js", constants),
  style: await bundle("style.css"),
  viewer: readFileSync("src/trace/page/viewer.html", "utf8"),
};
writeFileSync(join(SITE, "index.html"), readFileSync("playground/page/index.html", "utf8").replace(/{{(\w+)}}/g, (_, name) => parts[name]));
addCrates();
writeFileSync(join(SITE, "licenses.txt"), licenses());
console.log(`Wrote ${SITE}. Its WebAssembly is ${wasm.length} bytes, and ${compressed} with gzip. \`npm run playground\` serves it.`);
