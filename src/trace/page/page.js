/* global Cursor, cssColor, drawFlat, drawVolume */

/** A long, thin board is stretched to this many pixels, so that it can be seen and pointed at. */
const THINNEST_BOARD = 16;

const element = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

const data = JSON.parse(element("data").textContent);
const cursor = await Cursor.open(data);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const lastFrame = data.frames.length - 1;

const view = {
  slice: 0,
  asVolume: data.start.slice === null,
  /** Null while the system decides. */
  theme: data.start.theme,
  /** Null while paused. */
  timer: null,
  /** Where the pointer is over the board, or null. */
  pointer: null,
  cellAt: () => -1,
  /** The size of the room when the board was last drawn. */
  drawnFor: "",
};

const theme = () => view.theme ?? (prefersDark.matches ? "dark" : "light");
const shownSlice = () => Math.max(0, Math.min(view.slice, cursor.frame.shown[0] - 1));
const showsVolume = () => view.asVolume && cursor.frame.isVolume;

const roomSize = () => `${element("room").clientWidth} ${element("room").clientHeight}`;

function showBoard() {
  view.drawnFor = roomSize();
  const [canvas, { shown, title, detail }] = [element("board"), cursor.frame];
  canvas.hidden = shown[0] === 0;
  canvas.ariaLabel = `${title}, ${detail}`;
  if (!canvas.hidden) {
    const bounds = element("room").getBoundingClientRect();
    const room = { width: Math.max(bounds.width, 1) * devicePixelRatio, height: Math.max(bounds.height, 1) * devicePixelRatio };
    const style = { slice: shownSlice(), colors: data.themes[theme()], paper: getComputedStyle(document.body).backgroundColor, room };
    view.cellAt = (showsVolume() ? drawVolume : drawFlat)(canvas, cursor, style);
    const scale = Math.min(1, room.width / canvas.width, room.height / canvas.height) / devicePixelRatio;
    canvas.style.width = `${Math.max(canvas.width * scale, THINNEST_BOARD)}px`;
    canvas.style.height = `${Math.max(canvas.height * scale, THINNEST_BOARD)}px`;
  }
  showTip();
}

function showTip() {
  const [tip, canvas, { pointer }] = [element("tip"), element("board"), view];
  const bounds = canvas.getBoundingClientRect();
  const shares = pointer && [(pointer.x - bounds.left) / bounds.width, (pointer.y - bounds.top) / bounds.height];
  const isOver = shares?.every((share) => share >= 0 && share < 1);
  const cell = isOver ? view.cellAt(shares[0] * canvas.width, shares[1] * canvas.height) : -1;
  tip.hidden = cell < 0;
  if (tip.hidden) return;
  tip.textContent = cursor.describe(cell).join("\n");
  tip.style.left = `${Math.max(4, Math.min(pointer.x + 14, innerWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${pointer.y > tip.offsetHeight + 18 ? pointer.y - tip.offsetHeight - 14 : pointer.y + 22}px`;
}

function legendItem({ label, paints }) {
  const fill = (paint) => cssColor(data.themes[theme()][paint].fill);
  const swatch = make("span", { className: "swatch" });
  for (const paint of paints) {
    const dot = `radial-gradient(circle, ${fill(paint)} 4.5px, ${fill(data.paints.ground)} 5.5px)`;
    swatch.appendChild(make("span")).style.background = paint === data.paints.vanished ? dot : fill(paint);
  }
  const item = make("li");
  item.append(swatch, label);
  return item;
}

function showSlicing() {
  const { shown, isVolume } = cursor.frame;
  element("slicing").hidden = element("slice-keys").hidden = shown[0] < 2;
  if (shown[0] < 2) return;
  Object.assign(element("as-volume"), { hidden: !isVolume, ariaPressed: `${showsVolume()}` });
  Object.assign(element("as-slice"), { hidden: !isVolume, ariaPressed: `${!showsVolume()}` });
  Object.assign(element("slice"), { max: shown[0] - 1, value: shownSlice() });
  const outer = cursor.coordinates(shownSlice() * shown[1] * shown[2]).slice(0, -2);
  const name = outer.length === 1 ? `layer ${outer[0]}` : `slice (${outer.join(", ")})`;
  element("slice-name").textContent = showsVolume() ? `from ${name}` : name;
}

function showLine() {
  const [program, line] = [element("program"), element("program").children[cursor.frame.line]];
  program.querySelector("[aria-current]")?.removeAttribute("aria-current");
  line.setAttribute("aria-current", "step");
  const top = line.offsetTop - program.scrollTop;
  if (top < 0 || top + line.offsetHeight > program.clientHeight) program.scrollTop = line.offsetTop - program.clientHeight / 3;
}

function show() {
  const { frame, index } = cursor;
  document.documentElement.style.colorScheme = view.theme ?? "";
  for (const part of ["title", "detail", "context"]) element(part).textContent = frame[part];
  element("legend").replaceChildren(...frame.legend.map(legendItem));
  element("scrubber").value = index + 1;
  element("position").textContent = `${index + 1} / ${lastFrame + 1}`;
  element("play").setAttribute("aria-label", view.timer === null ? "Play" : "Pause");
  element("output").textContent = data.frames.slice(0, index + 1).flatMap(({ printed }) => printed).join("\n");
  element("output").scrollTop = element("output").scrollHeight;
  showLine();
  showSlicing();
  showBoard();
}

function goTo(index, plays = false) {
  clearTimeout(view.timer);
  cursor.seek(index);
  const time = cursor.frame.milliseconds / element("speed").value;
  view.timer = plays && cursor.index < lastFrame ? setTimeout(() => goTo(cursor.index + 1, true), time) : null;
  show();
}

const step = (frames) => goTo(cursor.index + frames);
const playOrPause = () => goTo(cursor.index === lastFrame ? 0 : cursor.index, view.timer === null);

function change(changes) {
  Object.assign(view, changes);
  show();
}

const KEYS = new Map([
  [" ", playOrPause],
  ["ArrowLeft", () => step(-1)],
  ["ArrowRight", () => step(1)],
  ["PageUp", () => step(-10)],
  ["PageDown", () => step(10)],
  ["Home", () => goTo(0)],
  ["End", () => goTo(lastFrame)],
  ["ArrowUp", () => change({ slice: shownSlice() - 1 })],
  ["ArrowDown", () => change({ slice: shownSlice() + 1 })],
  ["v", () => change({ asVolume: !view.asVolume })],
]);

function press(event) {
  const isControlsOwn = event.target.matches?.(event.key === " " ? "button, select" : "select, #slice, #program, #output");
  const isScrolling = ["ArrowUp", "ArrowDown"].includes(event.key) && element("slicing").hidden;
  if (!KEYS.has(event.key) || isControlsOwn || isScrolling || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS.get(event.key)();
}

function point(event) {
  // A finger that lifts also leaves, and its tip should stay up to be read.
  if (event.type === "pointerleave" && event.pointerType === "touch") return;
  view.pointer = event.type === "pointerleave" ? null : { x: event.clientX, y: event.clientY };
  showTip();
}

function start() {
  document.title = element("name").textContent = data.name;
  element("notes").textContent = data.notes.join("\n");
  element("scrubber").max = lastFrame + 1;
  element("position").style.minWidth = `${2 * `${lastFrame + 1}`.length + 2}ch`;
  for (const textContent of data.lines) {
    element("program").append(make("li", { textContent, className: /^\s*#/.test(textContent) ? "comment" : "" }));
  }
  // On a narrow screen the board's room is as tall as the tallest board needs, so the controls never move.
  const aspects = data.frames.map(({ shown, isVolume }) => (isVolume ? 1 : shown[1] / Math.max(shown[2], 1)));
  element("room").style.setProperty("--aspect", aspects.reduce((tallest, aspect) => Math.max(tallest, aspect), 0.2));

  element("back").onclick = () => step(-1);
  element("forward").onclick = () => step(1);
  element("play").onclick = playOrPause;
  element("scrubber").oninput = (event) => goTo(event.target.value - 1);
  element("slice").oninput = (event) => change({ slice: Number(event.target.value) });
  element("as-volume").onclick = () => change({ asVolume: true });
  element("as-slice").onclick = () => change({ asVolume: false });
  element("theme").onclick = () => change({ theme: theme() === "dark" ? "light" : "dark" });
  document.onpointermove = document.onpointerdown = element("board").onpointerleave = point;
  document.onkeydown = press;
  // A button that kept the focus after a click would take the next space for itself.
  document.onclick = (event) => event.detail > 0 && event.target.closest("button")?.blur();
  prefersDark.onchange = show;
  // A large board is slow to draw, and most changes of size come with a frame that has drawn it already.
  new ResizeObserver(() => roomSize() !== view.drawnFor && showBoard()).observe(element("room"));

  const linked = Number(location.hash.match(/^#(\d+)$/)?.[1]) - 1;
  const chosen = linked >= 0 ? linked : data.start.frame;
  cursor.seek(chosen ?? 0);
  view.slice = Math.floor(data.start.slice / Math.max(cursor.frame.strides[0], 1));
  goTo(cursor.index, chosen === null && !matchMedia("(prefers-reduced-motion: reduce)").matches);
}

start();
