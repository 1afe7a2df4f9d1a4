// A page of a PDF as a picture, with marks on it, and the controls to turn and enlarge it.

import { get } from "./api.js";
import { button, fill, h } from "./dom.js";

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];
const [WIDTH, SHARP_WIDTH] = [1400, 2800]; // pixels
const MOST_SPANS = 500;
let zoom = 1;
let last = {}; // the picture is kept, since the next match is often on the same page

async function picture(query, signal) {
  const width = zoom * devicePixelRatio > 2 ? SHARP_WIDTH : WIDTH;
  const key = JSON.stringify([query, width]);
  if (last.key !== key) last = { key, drawn: await get("page", [...query, ["width", width]], signal) };
  return last.drawn;
}

export function forgetPicture() {
  last = {};
}

export async function drawPage(page, citations, others, signal) {
  const marks = [...citations, ...others].slice(0, MOST_SPANS).sort((a, b) => a.start - b.start);
  const query = [["doc_id", citations[0].doc_id], ["page", page], ...marks.map((c) => ["span", `${c.start}-${c.end}`])];
  const { pages, image, width, height, boxes } = await picture(query, signal);
  const highlights = boxes.map(({ span, ...box }) => {
    const mark = h("mark", { class: !citations.includes(marks[span]) && "other" });
    for (const [side, share] of Object.entries(box)) mark.style[side] = `${100 * share}%`;
    return mark;
  });
  const alt = `Page ${page}. ${boxes.length ? `Highlighted: ${citations.map((c) => c.quote).join(" ")}` : ""}`;
  const img = h("img", { src: image, width, height, alt });
  const sheet = h("div.sheet", {}, img, highlights);
  sheet.style.setProperty("--zoom", zoom);
  // If a sharper picture cannot be had, this one still serves.
  const sharpen = () => picture(query, signal).then(({ image }) => (img.src = image), () => null);
  return { page, pages, sheet, sharpen };
}

export function pager({ page, pages }, change, turn) {
  const step = (label, sign, to) => Object.assign(change(label, { page: to }, sign), { disabled: to < 1 || to > pages });
  const onchange = ({ target }) => turn({ page: Math.min(pages, Math.max(1, Math.round(target.value) || page)) }, "Page number");
  const number = h("input", { type: "number", min: 1, max: pages, value: page, "aria-label": "Page number", onchange });
  return pages > 1 && h("div", {}, step("Previous page", "‹", page - 1), number, h("span.muted", {}, `/ ${pages}`), step("Next page", "›", page + 1));
}

export function zoomer({ sheet, sharpen }, body) {
  const level = h("span.muted", {}, `${100 * zoom}%`);
  function step(by) {
    const next = ZOOMS[ZOOMS.indexOf(zoom) + by] ?? zoom;
    const middle = [(body.scrollLeft + body.clientWidth / 2) / body.scrollWidth, (body.scrollTop + body.clientHeight / 3) / body.scrollHeight];
    sheet.style.setProperty("--zoom", (zoom = next));
    body.scrollTo(middle[0] * body.scrollWidth - body.clientWidth / 2, middle[1] * body.scrollHeight - body.clientHeight / 3);
    fill(level, `${100 * zoom}%`);
    sharpen();
  }
  const control = (ariaLabel, sign, by) => Object.assign(button(sign, () => step(by)), { ariaLabel });
  return h("div", {}, control("Zoom out", "−", -1), level, control("Zoom in", "+", 1));
}
