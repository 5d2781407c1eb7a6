// What `bundle.mjs` provides.

/** The names of the site's files, which change with their contents. */
declare const WORKER_FILE: string;
declare const WASM_FILE: string;
/** The wheel of cheese that the README melts. */
declare const LARGE_CHEESE: string;
