// Turns Python's data and the page's state into a picture. It changes neither.
const TALLEST = 660;
const NARROW = 560;  // Below this width the triangle needs all of it, and smaller lettering.
const MARGIN = 6;  // Keeps the key off the edge of a saved image.
const SIDE_SHAPES = { input: "triangle-right", output: "triangle-left" };

function themeOf(element) {
  const style = getComputedStyle(element);
  const colours = ["ink", "muted", "pale", "faint", "paper"].map((name) => [name, style.getPropertyValue(`--${name}`).trim()]);
  return { font: style.fontFamily, ...Object.fromEntries(colours) };
}

// Between the triangle's plane and pixels. The whole range fits, with one scale for both directions.
function projection([[left, right], [bottom, top]], width, height) {
  const scale = Math.min(width / (right - left), height / (top - bottom));
  const [middleX, middleY] = [(left + right) / 2, (bottom + top) / 2];
  return {
    width,
    height,
    toPixel: ([x, y]) => [width / 2 + (x - middleX) * scale, height / 2 - (y - middleY) * scale],
    toPlace: ([x, y]) => [middleX + (x - width / 2) / scale, middleY - (y - height / 2) / scale],
    holds: ([x, y]) => x >= 0 && x <= width && y >= 0 && y <= height,
  };
}

const lines = (name, paths, area, attributes) => shape("path", {
  class: name, d: paths.map((path) => polyline(path.map(area.toPixel))).join(""), fill: "none", ...attributes,
});

function labels(name, all, area, size, fill) {
  const drawn = all.flatMap(({ text, at, angle }) => {
    const [x, y] = area.toPixel(at).map(rounded);
    // Cut off by the edge of a zoomed view, 0.6 would read as 0.
    if (!area.holds([x - size, y]) || !area.holds([x + size, y])) return [];
    return label(text, x, y, { transform: `rotate(${-angle} ${x} ${y})` });
  });
  return shape("g", { class: name, "font-size": size, "text-anchor": "middle", fill }, drawn);
}

function backdrop(frame, datasets, area, theme, narrow) {
  const baselines = [...datasets].map((name) => frame.baselines[name]);
  const named = frame.baselineLabels.filter(({ dataset }) => datasets.has(dataset));
  return [
    lines("grid", frame.grid, area, { stroke: theme.faint }),
    lines("baselines", baselines, area, { stroke: datasets.size > 10 ? theme.pale : theme.muted, "stroke-dasharray": "6 4" }),
    lines("outline", [frame.outline], area, { stroke: theme.ink, "stroke-width": 1.3 }),
    lines("ticks", frame.ticks, area, { stroke: theme.ink, "stroke-width": 1.3 }),
    labels("tick-labels", frame.tickLabels, area, narrow ? 9 : 12, theme.muted),
    labels("axis-labels", frame.axisLabels, area, narrow ? 11 : 15, theme.ink),
    labels("baseline-labels", named, area, narrow ? 8 : 11, theme.muted),
  ];
}

function paintOf({ groups, groupOf, colours }, index) {
  return groups ? groups[groupOf[index]] : { colour: colours[index], shape: "circle" };
}

function markElement({ index, side, pixel }, colouring, radius, theme) {
  const paint = paintOf(colouring, index);
  const identity = { class: `mark ${side}`, "data-point": index };
  if (side === "joint") {
    return marker(paint.shape, radius, pixel, { ...identity, fill: paint.colour, "fill-opacity": 0.9, stroke: theme.paper });
  }
  return marker(SIDE_SHAPES[side], radius, pixel, { ...identity, fill: "none", stroke: paint.colour });
}

function keyOf({ colouring, hidden }, remaining, room, theme) {
  const { title, bar, groups, groupOf } = colouring;
  if (bar) return colourBar(title, bar, room, theme);
  const present = new Set(remaining.map((index) => groupOf[index]));
  const entries = groups.map((group, number) => ({ ...group, number, hidden: hidden.has(group) }));
  return legend(title, entries.filter(({ number }) => present.has(number)), room, theme);
}

function remainingOf(points, state) {
  const deleted = new Set(state.deleted);
  return [...points.keys()].filter((index) => !deleted.has(index));
}

// Gives the elements and their height, and for the pointer the area and its marks, topmost last.
function picture({ frame, points }, state, width, theme) {
  const [[left, right], [bottom, top]] = frame.range;
  const heightFor = (across) => Math.round(Math.min(TALLEST, across * (top - bottom) / (right - left)));
  const narrow = width < NARROW;
  const remaining = remainingOf(points, state);

  const room = { beside: Math.min(width - NARROW, width / 3), below: width - 2 * MARGIN, height: TALLEST };
  const key = keyOf(state, remaining, room, theme);
  const areaWidth = key.beside ? width - key.width - KEY_GAP : width;
  const area = projection(state.zoom ?? frame.range, areaWidth, heightFor(areaWidth));
  const [keyLeft, keyTop] = key.beside ? [width - key.width, MARGIN] : [MARGIN, area.height];
  const height = Math.ceil(Math.max(area.height, keyTop + key.height + MARGIN));
  key.element.setAttribute("transform", `translate(${rounded(keyLeft)} ${keyTop})`);

  const shown = remaining.filter((index) => !state.hidden.has(paintOf(state.colouring, index)));
  const marks = (state.split ? ["input", "output", "joint"] : ["joint"])
    .flatMap((side) => shown.map((index) => ({ index, side, pixel: area.toPixel(points[index][side].at) })))
    .filter(({ pixel }) => area.holds(pixel));
  const radius = (points.length > 100 ? 4 : 6) * (narrow ? 0.8 : 1);
  const rings = marks
    .filter(({ index, side }) => side === "joint" && points[index].flattered)
    .map(({ pixel }) => marker("circle", 2 * radius, pixel, { class: "ring", fill: "none", stroke: theme.ink }));
  const spans = state.split ? shown.map((index) => [points[index].input.at, points[index].output.at]) : [];
  const datasets = new Set(state.baseline ? remaining.map((index) => points[index].dataset) : []);

  const bounds = { width: area.width, height: area.height };
  const elements = [
    shape("rect", { width, height, fill: theme.paper }),
    shape("clipPath", { id: "bounds" }, [shape("rect", bounds)]),
    shape("g", { class: "area", "clip-path": "url(#bounds)" }, [
      shape("rect", { ...bounds, fill: theme.paper }),
      ...backdrop(frame, datasets, area, theme, narrow),
      lines("spans", spans, area, { stroke: theme.pale }),
      shape("g", {}, rings),
      shape("g", {}, marks.map((mark) => markElement(mark, state.colouring, radius, theme))),
    ]),
    key.element,
  ];
  return { elements, height, area, marks };
}
