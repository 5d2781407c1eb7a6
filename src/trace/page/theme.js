/** @typedef {"light" | "dark"} Theme */

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {(() => void)[]} */
const themeWatchers = [];
prefersDark.addEventListener("change", () => themeWatchers.forEach((watcher) => watcher()));

/** @returns {Theme} */
export function theme() {
  const chosen = document.documentElement.style.colorScheme;
  if (chosen === "light" || chosen === "dark") return chosen;
  return prefersDark.matches ? "dark" : "light";
}

/** @param {Theme | null} chosen Null leaves it to the system. */
export function setTheme(chosen) {
  document.documentElement.style.colorScheme = chosen ?? "";
  themeWatchers.forEach((watcher) => watcher());
}

export const switchTheme = () => setTheme(theme() === "dark" ? "light" : "dark");

/** @param {() => void} watcher */
export const watchTheme = (watcher) => themeWatchers.push(watcher);

/** The page's own colours, for a canvas. They are those of `theme.css`. */
export function inks() {
  if (theme() === "dark") return { paper: "#151a22", text: "#e9edf3", faint: "#9ba6b6", rule: "#465267", fault: "#ff8577" };
  return { paper: "#ffffff", text: "#1a202b", faint: "#5b6676", rule: "#c5ccd7", fault: "#c22415" };
}

/** @param {number} color */
export const cssColor = (color) => `#${color.toString(16).padStart(6, "0")}`;

/**
 * A colour as one element of an image's pixels.
 * @param {number} color
 */
export const pixelColor = (color) => new Uint32Array(Uint8Array.of(color >> 16, color >> 8, color, 255).buffer)[0];
