/* global cssColor, pixelColor, Look */
/* exported drawVolume */

const LARGEST_UNIT = 64;
const OUTLINED_UNIT = 8;

/** The length of the upright edges of a cube that is twice `unit` wide. */
const riseOf = (unit) => unit + Math.floor(unit / 6);

/** Each pixel of one cube: its offset in an image of this width, and its face, plus 3 if it is on that face's rim. */
function cubePixels(unit, width) {
  const face = (x, y) => {
    const inset = Math.ceil((x < unit ? unit - 1 - x : x - unit) / 2);
    if (x >= 2 * unit || y < inset || y >= unit - inset + riseOf(unit)) return -1;
    return y < unit - inset ? 0 : 1 + Number(x >= unit);
  };
  const [offsets, shades] = [[], []];
  for (let y = 0; y < unit + riseOf(unit); y++) {
    for (let x = 0; x < 2 * unit; x++) {
      if (face(x, y) < 0) continue;
      const isRim = unit >= OUTLINED_UNIT && (face(x + 1, y) !== face(x, y) || face(x, y + 1) !== face(x, y));
      offsets.push(y * width + x);
      shades.push(face(x, y) + (isRim ? 3 : 0));
    }
  }
  return [Int32Array.from(offsets), Uint8Array.from(shades)];
}

/**
 * Draws a volume as cubes, with the layers above `slice` cut away.
 * Gives a function from a pixel of the canvas to the cell there, or -1.
 */
function drawVolume(canvas, cursor, { slice, colors, room }) {
  const [slices, rows, columns] = cursor.frame.shown;
  const sizeAt = (unit) => [(rows + columns) * unit, ((rows + columns) * unit) / 2 + slices * riseOf(unit)];
  // The first even unit that fills the room, so that the canvas is only ever shrunk.
  let unit = 2;
  while (unit < LARGEST_UNIT * devicePixelRatio && sizeAt(unit)[0] < room.width && sizeAt(unit)[1] < room.height) unit += 2;
  const [[width, height], rise] = [sizeAt(unit), riseOf(unit)];
  [canvas.width, canvas.height] = [width, height];
  const pen = canvas.getContext("2d");

  const image = pen.createImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const owners = new Int32Array(width * height).fill(-1);
  const darker = (color) => color - ((color >> 3) & 0x1f1f1f) - ((color >> 4) & 0x0f0f0f);
  const shadesOf = colors.map(({ faces }) => Uint32Array.from([...faces, ...faces.map(darker)], pixelColor));
  const [offsets, shades] = cubePixels(unit, width);
  const { looks } = cursor;
  for (let layer = slices - 1; layer >= slice; layer--) {
    for (let row = 0, cell = layer * rows * columns; row < rows; row++) {
      for (let column = 0; column < columns; column++, cell++) {
        if (!(looks[cell] & Look.solid)) continue;
        const isInside = layer > slice && row + 1 < rows && column + 1 < columns;
        if (isInside && looks[cell - rows * columns] & looks[cell + columns] & looks[cell + 1] & Look.solid) continue;
        const own = shadesOf[cursor.blockPaint(cell)];
        const origin = (((row + column) * unit) / 2 + layer * rise) * width + (rows - 1 - row + column) * unit;
        for (let pixel = 0; pixel < offsets.length; pixel++) {
          pixels[origin + offsets[pixel]] = own[shades[pixel]];
          owners[origin + offsets[pixel]] = cell;
        }
      }
    }
  }
  pen.putImageData(image, 0, 0);

  // The floor and the two far walls go behind what is already there.
  const point = ([layer, row, column]) => [(rows - row + column) * unit, ((row + column) * unit) / 2 + layer * rise];
  const sides = [
    [1, [slices, 0, 0], [slices, rows, 0], [slices, rows, columns], [slices, 0, columns]],
    [0.75, [slice, 0, 0], [slice, rows, 0], [slices, rows, 0], [slices, 0, 0]],
    [0.45, [slice, 0, 0], [slice, 0, columns], [slices, 0, columns], [slices, 0, 0]],
  ];
  pen.globalCompositeOperation = "destination-over";
  pen.fillStyle = cssColor(colors[cursor.data.paints.ground].fill);
  for (const [strength, ...corners] of sides) {
    pen.globalAlpha = strength;
    pen.beginPath();
    corners.forEach((corner) => pen.lineTo(...point(corner)));
    pen.fill();
  }
  return (x, y) => owners[Math.floor(y) * width + Math.floor(x)];
}
