// SVG elements, marker shapes, and saving a drawing. Styles are attributes, so a copy stands alone.
const PNG_SCALE = 3;

function shape(tag, attributes, children = []) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const name in attributes) made.setAttribute(name, attributes[name]);
  for (const child of children) made.append(child);
  return made;
}

// Users' text enters the drawing only here, as textContent.
const worded = (tag, textContent, attributes = {}) => Object.assign(shape(tag, attributes), { textContent });

// Centred on y by dy, because many editors of SVG ignore dominant-baseline.
const label = (text, x, y, attributes = {}) => worded("text", text, { x, y, dy: "0.35em", ...attributes });

const rounded = (pixels) => Math.round(pixels * 100) / 100;
const polyline = (corners) => `M${corners.map((corner) => corner.map(rounded)).join("L")}`;

const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, size, theme) {
  ruler.font = `${size}px ${theme.font}`;
  return ruler.measureText(text).width;
}

// Corners at even angles, clockwise from `turn` degrees past the top, taking the radii in rotation.
function around(count, radii, turn = 0) {
  return Array.from({ length: count }, (_, corner) => {
    const angle = (turn / 180 + 2 * corner / count) * Math.PI;
    const radius = radii[corner % radii.length];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

const PLUS = [[-1, -3], [1, -3], [1, -1], [3, -1], [3, 1], [1, 1], [1, 3], [-1, 3], [-1, 1], [-3, 1], [-3, -1], [-1, -1]]
  .map(([x, y]) => [0.4 * x, 0.4 * y]);

// Sized to look as heavy as a circle of radius 1.
const POLYGONS = {
  square: around(4, [1.3], 45),
  diamond: around(4, [1.3]),
  "triangle-up": around(3, [1.3]),
  "triangle-right": around(3, [1.1], 90),
  "triangle-down": around(3, [1.3], 180),
  "triangle-left": around(3, [1.1], 270),
  cross: PLUS,
  x: PLUS.map(([x, y]) => [(x - y) * Math.SQRT1_2, (x + y) * Math.SQRT1_2]),
  pentagon: around(5, [1.15]),
  star: around(10, [1.45, 0.62]),
  hexagon: around(6, [1.1]),
};

function marker(name, radius, [x, y], attributes) {
  const transform = `translate(${rounded(x)} ${rounded(y)})`;
  if (name === "circle") return shape("circle", { r: radius, transform, ...attributes });
  const corners = POLYGONS[name].map((corner) => corner.map((length) => length * radius));
  return shape("path", { d: `${polyline(corners)}Z`, transform, ...attributes });
}

const svgFile = (svg) => new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });

async function pngFile(svg) {
  const { width, height } = svg.viewBox.baseVal;
  const canvas = Object.assign(document.createElement("canvas"), { width: width * PNG_SCALE, height: height * PNG_SCALE });
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svgFile(svg)) });
  await image.decode();
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}
