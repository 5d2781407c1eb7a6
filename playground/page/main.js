import { element } from "../../src/trace/page/elements.js";
import { setTheme, switchTheme, theme } from "../../src/trace/page/theme.js";
import { Interpreter, loadModule } from "./interpreter.js";
import { Playground } from "./playground.js";

const THEME_KEY = "gridlang-theme";

function rememberTheme() {
  element("theme").onclick = switchTheme;
  try {
    const kept = localStorage.getItem(THEME_KEY);
    if (kept === "light" || kept === "dark") setTheme(kept);
    element("theme").addEventListener("click", () => localStorage.setItem(THEME_KEY, theme()));
  } catch {
    // Where storage is forbidden, the choice lasts for this visit.
  }
}

async function start() {
  if (location.protocol === "file:") throw new Error("browsers run it only from a web server, such as `npm run playground`");
  const code = await loadModule();
  const checking = new Interpreter(code);
  const playground = new Playground(checking, new Interpreter(code), await checking.ask("examples", {}));
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  await playground.shelf.openAddress(navigation?.type === "reload");
  element("loading").remove();
  element("page-parts").inert = false;
}

rememberTheme();
start().catch((error) => {
  element("loading").textContent = `The playground could not start: ${error.message}.`;
});
