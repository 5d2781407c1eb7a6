import { make } from "../../src/trace/page/elements.js";

/**
 * @param {string} name
 * @param {BlobPart[]} parts
 */
export function download(name, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {number} bytes */
export function byteSize(bytes) {
  if (bytes < 1000) return `${bytes} bytes`;
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Larger files are not put in an editor. */
export const LARGEST_EDITED_FILE = 8e6;
export const LARGEST_FILE = 100e6;

/**
 * The bytes as text, or null if they are not UTF-8 text.
 * @param {Uint8Array} bytes
 */
export function textOf(bytes) {
  try {
    return bytes.includes(0) ? null : new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

/**
 * Takes the files that are dropped anywhere on the page.
 * @param {(files: File[]) => void} onFiles
 */
export function acceptDrops(onFiles) {
  /** @type {(type: "dragover" | "dragleave" | "drop", action: (files: File[]) => void) => void} */
  const on = (type, action) => {
    const listener = (/** @type {DragEvent} */ event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      // An editor would put the file's text at the pointer.
      event.stopPropagation();
      document.body.classList.toggle("dropping", type === "dragover");
      action([...event.dataTransfer.files]);
    };
    addEventListener(type, listener, { capture: true });
  };
  on("dragover", () => {});
  on("dragleave", () => {});
  on("drop", onFiles);
}
