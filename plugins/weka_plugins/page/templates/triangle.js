// The triangle's state and what changes it. Python computed every place, text and colour.
const byId = (id) => document.getElementById(id);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const data = JSON.parse(byId("data").textContent);
const [plot, band, tooltip, menu] = ["plot", "band", "tooltip", "menu"].map(byId);
const svg = plot.querySelector("svg");
const [REACH, SHORTEST_DRAG] = [20, 8];  // In pixels.
const NARROWEST_ZOOM = 0.001;  // In sides of the triangle. Browsers misdraw much longer lines.

const colouringNamed = (name) => data.colourings.find((each) => each.name === name);
const state = {
  colouring: colouringNamed(data.colour),
  split: data.split,
  baseline: data.baseline,
  hidden: new Set(),  // Groups switched off in a legend.
  deleted: [],  // Indices of points, the latest last.
  zoom: null,  // [[left, right], [bottom, top]] in the triangle's plane.
  drag: null,  // While the button is down: the press, and the area as it was then.
};
let drawn = null;  // The latest picture.

function draw() {
  const width = plot.clientWidth;
  if (!width) return;  // A notebook's hidden frame gets a resize event when it is shown.
  const theme = themeOf(plot);
  drawn = picture(data, state, width, theme);
  const attributes = {
    width, height: drawn.height, viewBox: `0 0 ${width} ${drawn.height}`, "font-family": theme.font, fill: theme.ink,
  };
  for (const name in attributes) svg.setAttribute(name, attributes[name]);
  svg.replaceChildren(...drawn.elements);
  tooltip.hidden = true;
  byId("undo").disabled = !state.deleted.length;
}

function change(changes) {
  Object.assign(state, changes);
  draw();
}

function pixelOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
  return [x, y];
}

function markNear(event) {
  const [x, y] = pixelOf(event);
  if (!drawn.area.holds([x, y])) return null;
  let [nearest, least] = [null, REACH];
  for (const mark of drawn.marks) {
    const distance = Math.hypot(mark.pixel[0] - x, mark.pixel[1] - y);
    if (distance <= least) [nearest, least] = [mark, distance];
  }
  return nearest;
}

function openAt(box, event) {
  box.hidden = false;
  box.style.left = "0";  // Near the right edge it would wrap, and be measured too narrow.
  box.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - box.offsetWidth - 20))}px`;
  box.style.top = `${Math.max(0, Math.min(event.clientY + 14, innerHeight - box.offsetHeight - 8))}px`;
}

function showTooltip(event) {
  const mark = markNear(event);
  tooltip.hidden = true;
  if (!mark || !menu.hidden) return;
  const point = data.points[mark.index];
  const texts = [point.title, point.detail, point[mark.side].text, state.colouring.texts[mark.index]];
  if (point.flattered) texts.push("Flattered by unclassified rows");
  tooltip.replaceChildren(...texts.map((textContent) => element("div", { textContent })));
  openAt(tooltip, event);
}

function showMenu(event, actions) {
  event.preventDefault();
  tooltip.hidden = true;
  menu.replaceChildren(...Object.entries(actions).map(([textContent, action]) =>
    element("button", { textContent, role: "menuitem", onclick: () => { menu.hidden = true; action(); } })));
  openAt(menu, event);
}

function save(file, format) {
  element("a", { href: URL.createObjectURL(file), download: `triangle.${format}` }).click();
}

function download(format) {
  const { head, rows, between, tail } = data.exports[format];
  save(new Blob([head, remainingOf(data.points, state).map((index) => rows[index]).join(between), tail]), format);
}

const showExportMenu = (event) => showMenu(event, {
  "Save as PNG": async () => save(await pngFile(svg), "png"),
  "Save as SVG": () => save(svgFile(svg), "svg"),
  Print: () => print(),
});

const isExportClick = (event) => event.ctrlKey && event.shiftKey && event.altKey;

// The range between two pixels, which stop at the area's edge.
function rangeBetween(area, ...pixels) {
  const within = ([x, y]) => [Math.max(0, Math.min(x, area.width)), Math.max(0, Math.min(y, area.height))];
  const [one, other] = pixels.map(within).map(area.toPlace);
  return [0, 1].map((axis) => {
    const middle = (one[axis] + other[axis]) / 2;
    const half = Math.max(Math.abs(one[axis] - other[axis]), NARROWEST_ZOOM) / 2;
    return [middle - half, middle + half];
  });
}

function pan({ press, area }, event) {
  const [from, to] = [press, event].map(pixelOf).map(area.toPlace);
  const whole = rangeBetween(area, [0, 0], [area.width, area.height]);
  change({ zoom: whole.map((ends, axis) => ends.map((end) => end + from[axis] - to[axis])) });
}

// The band lies over the drawing, so that thousands of marks are not drawn again at each move.
function showBand(press, event) {
  band.hidden = false;
  band.style.left = `${Math.min(press.clientX, event.clientX)}px`;
  band.style.top = `${Math.min(press.clientY, event.clientY)}px`;
  band.style.width = `${Math.abs(press.clientX - event.clientX)}px`;
  band.style.height = `${Math.abs(press.clientY - event.clientY)}px`;
}

function endDrag() {
  state.drag = null;
  band.hidden = true;
}

function toggleGroup(number, alone) {
  const group = state.colouring.groups[number];
  const hidden = new Set(state.hidden);
  if (alone) {
    const others = state.colouring.groups.filter((other) => other !== group);
    const wasAlone = others.every((other) => hidden.has(other));
    for (const other of others) {
      if (wasAlone) hidden.delete(other);
      else hidden.add(other);
    }
    hidden.delete(group);
  } else if (hidden.has(group)) hidden.delete(group);
  else hidden.add(group);
  change({ hidden });
}

svg.onpointerdown = (event) => {
  if (isExportClick(event)) showExportMenu(event);
  else if (event.button === 0 && !event.ctrlKey && drawn.area.holds(pixelOf(event))) {  // On a Mac, Ctrl right-clicks.
    state.drag = { press: event, area: drawn.area };
    tooltip.hidden = true;
    svg.setPointerCapture(event.pointerId);
  }
};
svg.onpointermove = (event) => {
  if (!state.drag) showTooltip(event);
  else if (state.drag.press.shiftKey) pan(state.drag, event);
  else showBand(state.drag.press, event);
};
svg.onpointerup = (event) => {
  if (!state.drag) return;
  const { press, area } = state.drag;
  const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
  endDrag();
  if (!press.shiftKey && distance >= SHORTEST_DRAG) change({ zoom: rangeBetween(area, pixelOf(press), pixelOf(event)) });
};
svg.onpointercancel = endDrag;
svg.onpointerleave = () => { tooltip.hidden = true; };
svg.onclick = (event) => {
  const entry = event.target.closest(".entry");
  if (isExportClick(event)) return;
  if (entry) toggleGroup(Number(entry.dataset.group), event.detail === 2);
  else if (event.detail === 2 && drawn.area.holds(pixelOf(event))) change({ zoom: null });
  else showTooltip(event);
};
svg.oncontextmenu = (event) => {
  const mark = markNear(event);
  if (isExportClick(event)) event.preventDefault();
  else if (mark) showMenu(event, { "Delete point": () => change({ deleted: [...state.deleted, mark.index] }) });
};

byId("colour").onchange = ({ target }) => change({ colouring: colouringNamed(target.value) });
byId("split").onchange = ({ target }) => change({ split: target.checked });
byId("baseline").onchange = ({ target }) => change({ baseline: target.checked });
byId("undo").onclick = () => change({ deleted: state.deleted.slice(0, -1) });
byId("reset").onclick = () => change({ zoom: null });
byId("export").onclick = showExportMenu;
for (const button of document.querySelectorAll("[data-download]")) {
  button.onclick = () => download(button.dataset.download);
}
addEventListener("pointerdown", (event) => { if (!menu.contains(event.target)) menu.hidden = true; }, true);
addEventListener("keydown", (event) => { if (event.key === "Escape") menu.hidden = true; });
addEventListener("resize", draw);
draw();
