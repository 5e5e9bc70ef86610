// Judges whether the text of a drawn chart can be read. It shares no code with the library.

/** An init script: a canvas keeps no text, so this notes each text since the canvas was last cleared. */
export function catchCanvasText() {
  const { prototype } = CanvasRenderingContext2D;
  const { fillText, clearRect } = prototype;
  prototype.clearRect = function (...given) {
    this.canvas.texts = [];
    return clearRect.apply(this, given);
  };
  prototype.fillText = function (text, x, y, ...rest) {
    const size = this.measureText(text);
    const [left, right] = [x - size.actualBoundingBoxLeft, x + size.actualBoundingBoxRight];
    const [top, bottom] = [y - size.actualBoundingBoxAscent, y + size.actualBoundingBoxDescent];
    const fontSize = Number(/([\d.]+)px/.exec(this.font)[1]);
    const drawn = { text: String(text), box: { left, top, right, bottom }, matrix: this.getTransform(), fontSize };
    this.canvas.texts = [...(this.canvas.texts ?? []), { ...drawn, color: this.fillStyle }];
    return fillText.call(this, text, x, y, ...rest);
  };
}

/** Runs in the view. Gives each line of text in an `svg` or a `canvas`, with the corners of its ink and its colours. */
function textsIn(surface) {
  const pen = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const painted = (layers) => {
    for (const [color, alpha = 1] of [['white'], ...layers]) {
      Object.assign(pen, { fillStyle: color, globalAlpha: alpha }).fillRect(0, 0, 1, 1);
    }
    return [...pen.getImageData(0, 0, 1, 1).data].slice(0, 3);
  };
  const cornersOf = ({ left, top, right, bottom }, matrix, scale = 1) =>
    [left, right, right, left].map((x, at) => {
      const point = new DOMPoint(x, at < 2 ? top : bottom).matrixTransform(matrix);
      return [point.x / scale, point.y / scale];
    });
  const around = [];
  for (let each = surface; each; each = each.parentElement) around.unshift([getComputedStyle(each).backgroundColor]);
  const { width, height, left, top } = surface.getBoundingClientRect();

  if (surface.tagName === 'CANVAS') {
    const [red, green, blue, alpha] = surface.getContext('2d').getImageData(0, 0, 1, 1).data;
    const behind = [...around, [`rgb(${red} ${green} ${blue})`, alpha / 255]];
    const texts = (surface.texts ?? []).map(({ text, box, matrix, color, fontSize }) => ({
      text,
      fontSize,
      corners: cornersOf(box, matrix, surface.width / width),
      color: painted([...behind, [color]]),
      behind: painted(behind),
    }));
    return { width, height, texts: texts.filter(({ text }) => text.trim()) };
  }

  const paintOf = (element) => {
    const { fill, opacity, fillOpacity } = getComputedStyle(element);
    return [fill, /none|url/.test(fill) ? 0 : opacity * fillOpacity];
  };
  const shapes = [...surface.querySelectorAll('rect, .role-mark > path')].filter((shape) => paintOf(shape)[1] > 0);
  const lines = [...surface.querySelectorAll('text')].flatMap((text) => {
    const parts = text.children.length > 0 ? [...text.children] : [text];
    return parts.filter((line) => line.textContent.trim() && paintOf(text)[1] > 0).map((line) => ({ text, line }));
  });
  const texts = lines.map(({ text, line }) => {
    const { fontSize, fontWeight, fontFamily } = getComputedStyle(line);
    pen.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    const ink = pen.measureText(line.textContent);
    const [{ x, width: length }, { y }] = [line.getBBox(), line.getStartPositionOfChar(0)];
    const [above, below] = [ink.actualBoundingBoxAscent, ink.actualBoundingBoxDescent];
    const onScreen = cornersOf({ left: x, right: x + length, top: y - above, bottom: y + below }, text.getScreenCTM());
    const middle = new DOMPoint(...[0, 1].map((axis) => (onScreen[0][axis] + onScreen[2][axis]) / 2));
    const isUnder = (shape) =>
      shape.compareDocumentPosition(text) & Node.DOCUMENT_POSITION_FOLLOWING &&
      shape.isPointInFill(middle.matrixTransform(shape.getScreenCTM().inverse()));
    const behind = [...around, ...shapes.filter(isUnder).map(paintOf)];
    return {
      text: line.textContent,
      fontSize: Number.parseFloat(fontSize),
      corners: onScreen.map(([across, down]) => [across - left, down - top]),
      color: painted([...behind, paintOf(text)]),
      behind: painted(behind),
    };
  });
  return { width, height, texts };
}

/** The ratio that WCAG defines. */
function contrastOf(...colors) {
  const linear = (level) => (level <= 10 ? level / 255 / 12.92 : ((level / 255 + 0.055) / 1.055) ** 2.4);
  const [dark, light] = colors
    .map(([red, green, blue]) => 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05)
    .sort((one, other) => one - other);
  return light / dark;
}

/** How far apart two rectangles are, along the side that parts them best. It is negative if they overlap. */
function gapBetween(one, other) {
  const gaps = [one, other].flatMap(([first, second, third]) =>
    [first, third].map(([x, y]) => {
      const [across, down] = [x - second[0], y - second[1]];
      const along = (corners) => corners.map(([px, py]) => (px * across + py * down) / Math.hypot(across, down));
      const [mine, theirs] = [along(one), along(other)];
      return Math.max(Math.min(...mine) - Math.max(...theirs), Math.min(...theirs) - Math.max(...mine));
    }),
  );
  return Math.max(...gaps.filter(Number.isFinite));
}

/** Texts that touch, as in `0102030405`, read as one, so they count as overlapping. */
const LEAST_GAP = 0.5;
const LEAST_FONT = 10;
const LEAST_CONTRAST = 4.5;

/** `surface` is a locator of a chart's `svg` or `canvas`. Gives its lines of text, and a sentence for each fault. */
export async function legibilityOf(surface) {
  const { width, height, texts } = await surface.evaluate(textsIn);
  const faults = texts.flatMap(({ text, corners, color, behind, fontSize }, index) => {
    const isClipped = corners.some(([x, y]) => x < -1 || y < -1 || x > width + 1 || y > height + 1);
    const touched = texts.slice(index + 1).filter((other) => gapBetween(corners, other.corners) < LEAST_GAP);
    const contrast = contrastOf(color, behind);
    return [
      ...(isClipped ? [`"${text}" is clipped`] : []),
      ...touched.map((other) => `"${text}" overlaps "${other.text}"`),
      ...(contrast < LEAST_CONTRAST ? [`"${text}" has a contrast of ${contrast.toFixed(1)}`] : []),
      ...(fontSize < LEAST_FONT ? [`"${text}" is ${fontSize} px high`] : []),
    ];
  });
  return { texts: texts.map(({ text }) => text), faults, width, height };
}
