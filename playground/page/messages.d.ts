// What the page asks of the interpreter, and what `src/playground` replies. Places count UTF-16 units.

import type { Coloring } from "../../src/trace/page/recording.js";

export type Range = [from: number, to: number];
export type Edit = { from: number; to: number; insert: string };
export type Fix = { title: string; edits: Edit[] };
export type Paragraph = { isCode: boolean; text: string };
export type Example = { name: string; summary: string; program: string; input: string };
/** Its number is a string, since it may need 64 bits. */
export type Parameter = { name: string; default: string };

export interface Problem {
  /** The code or the word to explain. Null for a problem of the page's own. */
  topic: string | null;
  isError: boolean;
  message: string;
  help: string;
  /** As the command would print it. */
  rendered: string;
  inProgram: Range | null;
  /** From 1, and in characters. */
  inInput: { line: number; column: number; length: number } | null;
  fixes: Fix[];
}

export interface Checked {
  problems: Problem[];
  tokens: [from: number, to: number, kind: string][];
  /** Null if the program has errors. */
  parameters: Parameter[] | null;
}

export interface Completion {
  label: string;
  kind: string;
  detail: string | null;
  paragraphs: Paragraph[] | null;
}

export interface Job {
  program: string;
  parameters: Record<string, string>;
  /** Null for no limit. */
  seconds: number | null;
}

/** A program with errors is refused, and its reply has nothing else. */
export type Outcome<Members> = { problems: Problem[]; isRefused?: true } & Partial<Members>;

/** A grid as the input spells it. `ends` holds where each cell's text starts and ends. */
export type WrittenGrid = { sizes: number[]; ends: number[]; values: string[] };

export interface Drawing {
  coloring: Coloring;
  /** Whether every value must be one of a kind's. */
  isClosed: boolean;
  hasDigits: boolean;
  isTooLarge: boolean;
  grids: WrittenGrid[];
}

export interface Questions {
  examples: [{}, Example[]];
  explain: [{ topic: string }, string | null];
  check: [{ program: string }, Checked];
  hover: [{ program: string; offset: number }, { range: Range; paragraphs: Paragraph[] } | null];
  complete: [{ program: string; offset: number }, Completion[]];
  format: [{ program: string }, Edit[] | null];
  run: [Job, Outcome<{ milliseconds: number; plan: string; drawing: Drawing | null }>];
  /** It prints the recording, or the whole page. */
  trace: [Job & { name: string; asPage: boolean }, Outcome<{}>];
  generate: [Job & { seed: number }, Outcome<{ input: string }>];
}

export type Bytes = Uint8Array<ArrayBuffer>;
export type ToWorker = { module: WebAssembly.Module } | { request: string; input: string | Bytes; mostOutput: number };
export type FromWorker = { output: Bytes } | { reply: string; memory: number } | { crash: string };
