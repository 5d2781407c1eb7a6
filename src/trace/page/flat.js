/* global cssColor, pixelColor, Look */
/* exported drawFlat */

const LARGEST_CELL = 88;
/** A cell of at least this many CSS pixels has a gap around it, and room for a dot or a line. */
const DETAILED_CELL = 6;
const SMALLEST_TEXT = 8;

/**
 * Draws one slice as squares, to fit `room` in the device's pixels if it can.
 * Gives a function from a pixel of the canvas to the cell there.
 */
function drawFlat(canvas, cursor, { slice, colors, paper, room }) {
  const [, rows, columns] = cursor.frame.shown;
  const fitting = Math.min(room.width / columns, room.height / rows, LARGEST_CELL * devicePixelRatio);
  const isDetailed = fitting >= DETAILED_CELL * devicePixelRatio;
  // Small cells are drawn too large and then shrunk with the canvas, since rounding down would waste much of the room.
  const side = isDetailed ? Math.floor(fitting) : Math.ceil(fitting);
  const first = slice * rows * columns;
  [canvas.width, canvas.height] = [columns * side, rows * side];
  const pen = canvas.getContext("2d");

  if (isDetailed) {
    drawCells(pen, cursor, { first, side, colors, paper });
  } else {
    const image = pen.createImageData(canvas.width, canvas.height);
    const pixels = new Uint32Array(image.data.buffer);
    const fills = colors.map((color) => pixelColor(color.fill));
    for (let y = 0, pixel = 0; y < image.height; y++) {
      for (let column = 0, start = first + Math.floor(y / side) * columns; column < columns; column++) {
        const fill = fills[cursor.blockPaint(start + column)];
        for (let x = 0; x < side; x++) pixels[pixel++] = fill;
      }
    }
    pen.putImageData(image, 0, 0);
  }
  return (x, y) => first + Math.floor(y / side) * columns + Math.floor(x / side);
}

function drawCells(pen, cursor, { first, side, colors, paper }) {
  const { shown, route } = cursor.frame;
  const { paints } = cursor.data;
  const cells = Array.from({ length: shown[1] * shown[2] }, (_, index) => first + index);
  const inner = side - Math.round(devicePixelRatio);
  const corner = (cell) => [(cell % shown[2]) * side, Math.floor((cell - first) / shown[2]) * side];
  const center = (cell) => corner(cell).map((along) => along + inner / 2);
  const fills = colors.map((color) => cssColor(color.fill));

  for (const cell of cells) {
    const paint = route.length > 0 ? cursor.looks[cell] & 255 : cursor.blockPaint(cell);
    const isDot = paint === paints.vanished && !(cursor.looks[cell] & Look.showsValue);
    pen.fillStyle = fills[isDot ? paints.ground : paint];
    pen.fillRect(...corner(cell), inner, inner);
    if (isDot) {
      pen.fillStyle = fills[paint];
      pen.beginPath();
      pen.arc(...center(cell), side * 0.27, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  const smallest = SMALLEST_TEXT * devicePixelRatio;
  const labels = side * 0.5 >= smallest ? cells.map((cell) => cursor.label(cell)) : [];
  const size = side * Math.min(0.5, 1.35 / labels.reduce((longest, label) => Math.max(longest, label.length), 1));
  Object.assign(pen, { font: `${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  for (const [index, label] of size >= smallest ? labels.entries() : []) {
    const [x, y] = center(first + index);
    pen.fillStyle = cssColor(colors[cursor.looks[first + index] & 255].ink);
    pen.fillText(label, x, y + size * 0.05);
  }

  pen.beginPath();
  for (const stretch of route.filter(([start]) => start >= first && start < first + cells.length)) {
    pen.moveTo(...center(stretch[0]));
    stretch.forEach((cell) => pen.lineTo(...center(cell)));
    // A line of no length would not be drawn, and a stretch may be a single cell.
    pen.lineTo(...center(stretch.at(-1)).map((along) => along + 0.01));
  }
  for (const [width, strokeStyle] of [[0.46, paper], [0.32, fills[paints.route]]]) {
    Object.assign(pen, { lineWidth: side * width, lineCap: "round", lineJoin: "round", strokeStyle }).stroke();
  }
}
