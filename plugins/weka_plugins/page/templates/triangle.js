// Selects and shows what Python computed. Users' text goes in through textContent, or escaped.
(() => {
  const byId = (id) => document.getElementById(id);
  const { frame, points, colourings, exports } = JSON.parse(byId("data").textContent);
  const [plot, tooltip, menu] = ["plot", "tooltip", "menu"].map(byId);
  const [INK, MUTED, FAINT, UNDEFINED] = ["#1f2430", "#667085", "#e3e7ee", "#b9bfca"];
  const size = points.length > 100 ? 8 : 12;
  const deleted = [];
  let hovered = null;
  let zoomResets = 0;

  const remains = (index) => !deleted.includes(index);
  const remaining = () => [...points.keys()].filter(remains);
  const colouring = () => colourings.find((each) => each.name === byId("colour").value);

  const lines = (paths, line, name) => ({
    x: paths.flatMap((path) => [...path.map((at) => at[0]), null]),
    y: paths.flatMap((path) => [...path.map((at) => at[1]), null]),
    mode: "lines", hoverinfo: "skip", showlegend: false, line, name,
  });

  const markers = (members, side, marker, more) => ({
    x: members.map((index) => points[index][side].at[0]),
    y: members.map((index) => points[index][side].at[1]),
    customdata: members.map((index) => [index, side]),
    mode: "markers", hoverinfo: "none", showlegend: false, marker, ...more,
  });

  const annotations = (labels, size, color) => labels.map(({ text, at, angle }) => ({
    text, x: at[0], y: at[1], textangle: -angle, showarrow: false, font: { size, color },
    xanchor: "center", yanchor: "middle",
  }));

  function groupTraces(members, paint, shape, legend) {
    const traces = [];
    const together = { legendgroup: legend.legendgroup };
    if (byId("split").checked) {
      const spans = members.map((index) => [points[index].input.at, points[index].output.at]);
      traces.push({ ...lines(spans, { color: UNDEFINED, width: 1 }, "span"), ...together });
      for (const [side, symbol] of [["input", "triangle-right-open"], ["output", "triangle-left-open"]]) {
        traces.push(markers(members, side, { ...paint, symbol, size: size - 1 }, together));
      }
    }
    const flattered = members.filter((index) => points[index].flattered);
    const ring = { symbol: "circle-open", color: INK, size: size * 2 };
    const filled = { ...paint, symbol: shape, size, opacity: 0.9, line: { color: "white", width: 1 } };
    return [...traces, markers(flattered, "joint", ring, together), markers(members, "joint", filled, legend)];
  }

  function pointTraces({ groups, values }) {
    if (groups) {
      return groups.flatMap(({ name, colour, shape, members }, place) => groupTraces(
        members.filter(remains), { color: colour }, shape,
        { name, showlegend: true, legendgroup: `group ${place}` },
      ));
    }
    const defined = remaining().filter((index) => values[index] !== null);
    const others = remaining().filter((index) => values[index] === null);
    const scaled = { color: defined.map((index) => values[index]), coloraxis: "coloraxis" };
    return [
      ...groupTraces(others, { color: UNDEFINED }, "circle", {}),
      ...groupTraces(defined, scaled, "circle", {}),
    ];
  }

  function draw() {
    const chosen = colouring();
    const datasets = new Set(byId("baseline").checked ? remaining().map((index) => points[index].dataset) : []);
    const baselines = [...datasets].map((name) => frame.baselines[name]);
    const axis = { visible: false, constrain: "domain" };
    byId("undo").disabled = !deleted.length;
    return Plotly.react(plot, [
      lines(frame.grid, { color: FAINT, width: 1 }, "grid"),
      lines([frame.outline, ...frame.ticks], { color: INK, width: 1.3 }, "frame"),
      lines(baselines, { color: datasets.size > 10 ? UNDEFINED : MUTED, width: 1, dash: "6px,4px" }, "baselines"),
      ...pointTraces(chosen),
    ], {
      xaxis: { ...axis, range: [...frame.range[0]] },
      yaxis: { ...axis, range: [...frame.range[1]], scaleanchor: "x" },
      annotations: [
        ...annotations(frame.tickLabels, 12, MUTED),
        ...annotations(frame.axisLabels, 15, INK),
        ...annotations(frame.baselineLabels.filter((label) => datasets.has(label.dataset)), 11, MUTED),
      ],
      coloraxis: {
        colorscale: "Viridis",
        colorbar: { title: { text: chosen.title }, tickformat: chosen.format, len: 0.6, thickness: 14, outlinewidth: 0 },
      },
      legend: { title: { text: chosen.title }, y: 0.97, tracegroupgap: 0 },
      font: { family: getComputedStyle(plot).fontFamily, color: INK },
      margin: { l: 0, r: 0, t: 0, b: 0 },
      hovermode: "closest",
      uirevision: `zoom ${zoomResets}`,
    }, { displayModeBar: false, responsive: true, showTips: false });
  }

  function openAt(box, event) {
    box.hidden = false;
    box.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - box.offsetWidth - 20))}px`;
    box.style.top = `${Math.max(0, Math.min(event.clientY + 14, innerHeight - box.offsetHeight - 8))}px`;
  }

  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function showTooltip({ points: [{ customdata: [index, side] }], event }) {
    const point = points[index];
    const warning = point.flattered ? ["Flattered by unclassified rows"] : [];
    const texts = [point.title, point.detail, point[side].text, colouring().texts[index], ...warning];
    tooltip.replaceChildren(...texts.map((textContent) => element("div", { textContent })));
    hovered = index;
    openAt(tooltip, event);
  }

  function showMenu(event, actions) {
    event.preventDefault();
    event.stopPropagation();
    tooltip.hidden = true;
    menu.replaceChildren(...Object.entries(actions).map(([textContent, action]) =>
      element("button", { textContent, role: "menuitem", onclick: () => { menu.hidden = true; action(); } })));
    openAt(menu, event);
  }

  const saveImage = (format) => Plotly.downloadImage(plot, {
    format, filename: "triangle", width: plot.clientWidth, height: plot.clientHeight, scale: format === "png" ? 3 : 1,
  });

  const showExportMenu = (event) => showMenu(event, {
    "Save as PNG": () => saveImage("png"), "Save as SVG": () => saveImage("svg"), Print: () => print(),
  });

  function download(format) {
    const { head, rows, between, tail } = exports[format];
    const file = new Blob([head, remaining().map((index) => rows[index]).join(between), tail]);
    element("a", { href: URL.createObjectURL(file), download: `triangle.${format}` }).click();
  }

  const isExportClick = (event) => event.ctrlKey && event.shiftKey && event.altKey;

  for (const id of ["colour", "split", "baseline"]) byId(id).onchange = draw;
  for (const button of document.querySelectorAll("[data-download]")) {
    button.onclick = () => download(button.dataset.download);
  }
  byId("undo").onclick = () => { deleted.pop(); draw(); };
  byId("reset").onclick = () => { zoomResets += 1; draw(); };
  byId("export").onclick = showExportMenu;
  addEventListener("mousedown", (event) => { if (!menu.contains(event.target)) menu.hidden = true; }, true);
  addEventListener("keydown", (event) => { if (event.key === "Escape") menu.hidden = true; });
  // These presses are ours: plotly would start a drag, and forget the point under the pointer.
  plot.addEventListener("mousedown", (event) => {
    if (isExportClick(event)) showExportMenu(event);
    else if (event.button === 2) event.stopPropagation();
  }, true);
  plot.addEventListener("contextmenu", (event) => {
    const index = hovered;
    if (isExportClick(event)) event.preventDefault();
    else if (index !== null) showMenu(event, { "Delete point": () => { deleted.push(index); draw(); } });
  }, true);

  draw().then(() => {
    plot.on("plotly_hover", showTooltip);
    plot.on("plotly_unhover", () => { hovered = null; tooltip.hidden = true; });
  });
})();
