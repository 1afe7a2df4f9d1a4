"use strict";
const byId = (id) => document.getElementById(id);
const { themes, points, documents } = JSON.parse(byId("data").textContent);
const canvas = byId("map"), pen = canvas.getContext("2d"), preview = byId("preview");
const total = points.length / 2;
const xs = Float32Array.from({ length: total }, (_, i) => points[2 * i] / 65535 - 0.5);
const ys = Float32Array.from({ length: total }, (_, i) => points[2 * i + 1] / 65535 - 0.5);
const themeOf = new Uint16Array(total), lit = new Uint8Array(total).fill(1);
const view = { x: 0, y: 0, zoom: 1 };
let chosenTheme = null, pinned = -1, shown = -1, framePending = false, searchable = null, image = null, drag = null;

const median = (values) => values.slice().sort()[values.length >> 1];
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const counted = (count) => `${count.toLocaleString("en")} document${count === 1 ? "" : "s"}`;
const scale = () => 0.88 * Math.min(canvas.clientWidth, canvas.clientHeight) * view.zoom;
const onScreen = (x, y) => [
  (x - view.x) * scale() + canvas.clientWidth / 2,
  (y - view.y) * scale() + canvas.clientHeight / 2,
];
const onMap = (left, top) => [
  view.x + (left - canvas.clientWidth / 2) / scale(),
  view.y + (top - canvas.clientHeight / 2) / scale(),
];

function pixelOf(colour) {
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  return new Uint32Array(pen.getImageData(0, 0, 1, 1).data.buffer)[0];
}

function row(colour, name, count, onClick) {
  const item = document.createElement("li"), button = item.appendChild(document.createElement("button"));
  for (const [className, textContent] of [["dot", ""], ["name", name], ["count", count]]) {
    button.append(Object.assign(document.createElement("span"), { className, textContent }));
  }
  button.firstChild.style.background = colour;
  button.addEventListener("click", onClick);
  return item;
}

function redraw() {
  if (!framePending) requestAnimationFrame(draw);
  framePending = true;
}

function draw() {
  framePending = false;
  const ratio = Math.min(devicePixelRatio, 2);
  const width = Math.round(canvas.clientWidth * ratio), height = Math.round(canvas.clientHeight * ratio);
  if (!width || !height) return;
  if (image?.width !== width || image.height !== height) {
    Object.assign(canvas, { width, height });
    image = pen.createImageData(width, height);
  }
  drawPoints(ratio);
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  const { color, backgroundColor } = getComputedStyle(document.body);
  drawLabels(color, backgroundColor);
  if (shown >= 0) {
    Object.assign(pen, { strokeStyle: color, lineWidth: 2 });
    pen.beginPath();
    pen.arc(...onScreen(xs[shown], ys[shown]), 8, 0, 2 * Math.PI);
    pen.stroke();
  }
}

// Straight into the pixels: a canvas call for each of 50,000 points would drop frames.
function drawPoints(ratio) {
  const { width, height } = image, pixels = new Uint32Array(image.data.buffer).fill(0);
  const [left, top] = onScreen(0, 0).map((value) => value * ratio), stretch = scale() * ratio;
  const count = lit.reduce((sum, value) => sum + value, 0);
  for (const bright of [0, 1]) {
    const size = (130 * Math.sqrt(view.zoom)) / Math.sqrt(bright ? count : total);
    const radius = ratio * Math.min(5, Math.max(1, size)), reach = Math.ceil(radius), disc = [];
    for (let y = -reach; y <= reach; y++) {
      for (let x = -reach; x <= reach; x++) if (x * x + y * y <= radius * (radius + 0.6)) disc.push(y * width + x);
    }
    for (let i = 0; i < total; i++) {
      if (lit[i] !== bright) continue;
      const x = Math.round(left + xs[i] * stretch), y = Math.round(top + ys[i] * stretch);
      if (x < reach || y < reach || x >= width - reach || y >= height - reach) continue;
      const pixel = bright ? themes[themeOf[i]].pixel : FADED, middle = y * width + x;
      for (let k = 0; k < disc.length; k++) pixels[middle + disc[k]] = pixel;
    }
  }
  pen.putImageData(image, 0, 0);
}

// The largest themes come first, and a label that would cover another waits for a closer view.
function drawLabels(ink, paper) {
  Object.assign(pen, { font: "600 13px system-ui, sans-serif", textAlign: "center" });
  const drawn = [];
  for (const theme of chosenTheme ? [chosenTheme] : themes) {
    const half = pen.measureText(theme.label).width / 2 + 4, [middle, level] = onScreen(theme.x, theme.y);
    if (middle < 0 || middle > canvas.clientWidth) continue;
    const x = Math.max(half, Math.min(middle, canvas.clientWidth - half));
    const isFree = (y) => drawn.every((other) => Math.abs(other.x - x) >= other.half + half || Math.abs(other.y - y) >= 19);
    const y = [0, 10, -10, 20, -20].map((shift) => level + shift).find(isFree);
    if (y === undefined) continue;
    drawn.push({ x, y, half });
    Object.assign(pen, { fillStyle: paper, globalAlpha: 0.8 });
    pen.fillRect(x - half, y - 21, 2 * half, 18);
    Object.assign(pen, { fillStyle: ink, globalAlpha: 1 });
    pen.fillText(theme.label, x, y - 8);
  }
}

function zoom(factor, left = canvas.clientWidth / 2, top = canvas.clientHeight / 2) {
  const [x, y] = onMap(left, top);
  view.zoom = Math.min(400, Math.max(0.5, view.zoom * factor));
  const [movedX, movedY] = onMap(left, top);
  view.x += x - movedX;
  view.y += y - movedY;
  redraw();
}

function pan(right, down) {
  view.x -= right / scale();
  view.y -= down / scale();
  redraw();
}

function pointAt({ offsetX, offsetY }) {
  const [x, y] = onMap(offsetX, offsetY);
  let nearest = -1, least = (12 / scale()) ** 2;
  for (let i = 0; i < total; i++) {
    const distance = (xs[i] - x) ** 2 + (ys[i] - y) ** 2;
    if (lit[i] && distance < least) [nearest, least] = [i, distance];
  }
  return nearest;
}

function show(point) {
  preview.classList.toggle("pinned", point === pinned);
  if (point === shown) return;
  shown = point;
  preview.hidden = point < 0;
  redraw();
  if (point < 0) return;
  const theme = themes[themeOf[point]], [id, title, text] = documents?.[point] ?? ["", theme.label, ""];
  const about = documents ? [title && id, theme.label] : [counted(theme.count)];
  [title || id, about.filter(Boolean).join(" · "), text].forEach((part, i) => (preview.children[i].textContent = part));
  preview.scrollTop = 0;
}

// The server's page provides `openDocument`. In a file of its own, the preview is all there is.
function choose(point) {
  show((pinned = point));
  if (point >= 0 && documents) window.openDocument?.(...documents[point].slice(0, 2));
}

function matchRow(point) {
  const [id, title, text] = documents[point];
  return row(themes[themeOf[point]].colour, title || text.slice(0, 80) || id, "", () => {
    Object.assign(view, { x: xs[point], y: ys[point], zoom: Math.max(view.zoom, 4) });
    choose(point);
    redraw();
  });
}

function filter() {
  const words = fold(byId("search").value).split(/\s+/).filter(Boolean), found = [];
  if (words.length) searchable ??= (documents ?? themes.map(({ label }) => [label])).map((parts) => fold(parts.join(" ")));
  for (let i = 0; i < total; i++) {
    const inTheme = !chosenTheme || themes[themeOf[i]] === chosenTheme;
    lit[i] = inTheme && words.every((word) => searchable[documents ? i : themeOf[i]].includes(word));
    if (lit[i]) found.push(i);
  }
  const narrowed = words.length || chosenTheme;
  byId("status").textContent = (narrowed ? `${found.length.toLocaleString("en")} of ` : "") + counted(total);
  byId("matches").replaceChildren(...(documents && words.length ? found.slice(0, 8).map(matchRow) : []));
  for (const theme of themes) theme.button.setAttribute("aria-pressed", theme === chosenTheme);
  redraw();
}

function reset() {
  Object.assign(view, { x: 0, y: 0, zoom: 1 });
  chosenTheme = null;
  byId("search").value = "";
  show((pinned = -1));
  filter();
}

const FADED = pixelOf("#88888838");
let first = 0;
themes.forEach((theme, place) => {
  const last = first + theme.count;
  themeOf.fill(place, first, last);
  theme.colour = `oklch(${[0.62, 0.74, 0.54][place % 3]} 0.15 ${255 + place * 137.5})`;
  theme.pixel = pixelOf(theme.colour);
  [theme.x, theme.y] = [xs, ys].map((values) => median(values.subarray(first, last)));
  const item = row(theme.colour, `${theme.number}. ${theme.label}`, theme.count.toLocaleString("en"), () => {
    chosenTheme = chosenTheme === theme ? null : theme;
    filter();
  });
  theme.button = byId("themes").appendChild(item).firstChild;
  first = last;
});

const KEYS = {
  "+": () => zoom(1.5), "=": () => zoom(1.5), "-": () => zoom(1 / 1.5), Escape: reset,
  ArrowLeft: () => pan(60, 0), ArrowRight: () => pan(-60, 0), ArrowUp: () => pan(0, 60), ArrowDown: () => pan(0, -60),
};
canvas.addEventListener("keydown", (event) => {
  if (!KEYS[event.key] || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.offsetX, event.offsetY);
}, { passive: false });
canvas.addEventListener("pointerdown", (event) => {
  drag = { x: event.clientX, y: event.clientY, travelled: 0 };
  canvas.setPointerCapture(event.pointerId);
});
canvas.addEventListener("pointermove", (event) => {
  if (!drag) return show(pinned >= 0 ? pinned : pointAt(event));
  const right = event.clientX - drag.x, down = event.clientY - drag.y;
  drag = { x: event.clientX, y: event.clientY, travelled: drag.travelled + Math.hypot(right, down) };
  pan(right, down);
});
canvas.addEventListener("pointerup", (event) => {
  if (drag?.travelled < 4) choose(pointAt(event));
  drag = null;
});
canvas.addEventListener("pointercancel", () => (drag = null));
canvas.addEventListener("pointerleave", () => show(pinned));
byId("in").addEventListener("click", KEYS["+"]);
byId("out").addEventListener("click", KEYS["-"]);
byId("reset").addEventListener("click", reset);
byId("search").addEventListener("input", filter);
byId("search").placeholder = documents ? "Search titles and openings" : "Search labels";
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
new ResizeObserver(redraw).observe(canvas);
filter();
