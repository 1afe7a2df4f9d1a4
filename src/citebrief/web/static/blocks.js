// A stretch of a document with its headings, lists, code and tables.

import { h, marked } from "./dom.js";

const OWN_MARKER = /^(\(?(\d+(\.\d+)*|\p{L}|[ivxIVX]+)[.)]|\d+(\.\d+)+|[☐☑☒]|\[[ x]\])\s/u;

export const isNumbered = (text) => OWN_MARKER.test(text);

export function atLevel(element, level) {
  element.style.setProperty("--level", level);
  return element;
}

export const listItem = (text, level, ...content) => atLevel(h("li", { class: !isNumbered(text) && "bulleted", dir: "auto" }, content), level);

/** Runs of neighbours that `belong` together. */
export function runs(things, belong) {
  const found = [];
  for (const thing of things) {
    if (found.length && belong(found.at(-1), thing)) found.at(-1).push(thing);
    else found.push([thing]);
  }
  return found;
}

/** Spans, and the `seam` that is to be found again, are offsets in the whole document. */
export function formatted({ characters, start, end, blocks, places }, spans, seam) {
  const near = spans.filter((span) => span[1] > start && span[0] < end).map(([from, to, kind]) => [from - start, to - start, kind]);
  const text = (from, to) => marked(characters, near, Math.max(from - start, 0), Math.min(to, end) - start);
  const labels = places.map(({ label, start: at }) => ({ at, element: h("span.place", {}, label) }));
  const cuts = [...labels, ...(seam ? [{ at: seam, element: h("span.seam") }] : [])].sort((a, b) => a.at - b.at);
  const cutsBefore = (offset) => cuts.splice(0, cuts.findLastIndex(({ at }) => at <= offset) + 1);

  function inside(block) {
    const own = cutsBefore(block.end - 1);
    const edges = [block.start, ...own.map(({ at }) => Math.max(at, block.start)), block.end];
    return edges.slice(1).map((edge, n) => [text(edges[n], edge), own[n]?.element]);
  }

  function value(row, column) {
    const n = row.values.findIndex((value) => value.column === column);
    if (n < 0) return null;
    const [from, to, nameFrom] = [row.values[n].start, row.values[n].end, row.values[n - 1]?.end ?? row.start];
    // The column's name is not shown in the row, so its value carries a mark that falls on the name.
    const onName = near.find(([first, last]) => first + start >= nameFrom && last + start <= from && first < last);
    return onName ? h("mark", { class: onName[2] }, characters.slice(from - start, to - start).join("")) : text(from, to);
  }

  function table(rows) {
    const columns = columnsOf(rows);
    const seamIn = (row) => cutsBefore(row.end - 1).map(({ element }) => element.matches(".seam") && element);
    const lines =
      rows.length === 1
        ? columns.map((column) => [h("th", { scope: "row" }, column), h("td", {}, seamIn(rows[0]), value(rows[0], column))])
        : [columns.map((column) => h(column ? "th" : "td", {}, column)), ...rows.map((row) => columns.map((column) => h("td", {}, seamIn(row), value(row, column))))];
    return h("div.scrolls", { tabindex: 0 }, h("table", { dir: "auto" }, lines.map((cells) => h("tr", {}, cells))));
  }

  function element(run) {
    const [block] = run;
    if (block.values.length) return table(run);
    const opening = (item) => characters.slice(Math.max(item.start - start, 0), item.start - start + 20).join("");
    if (block.kind === "item") return h("ul", {}, run.map((item) => listItem(opening(item), item.level, inside(item))));
    const tag = { heading: `h${Math.min(Math.max(block.level, 1) + 2, 6)}.title`, code: "pre", note: "p.note", quote: "p.quote" }[block.kind];
    return atLevel(h(tag ?? "p", { dir: "auto" }, inside(block)), block.level);
  }

  // A row that the stretch cuts in two waits for the next stretch, and one that names a column twice stays a line.
  const isCut = (block) => block.start < start || block.end > end;
  const isCited = (block) => near.some(([first, last]) => first + start < block.end && last + start >= block.start);
  const hasTwins = ({ values }) => new Set(values.map(({ column }) => column)).size < values.length;
  const shown = blocks
    .filter((block) => !block.values.length || !isCut(block) || isCited(block))
    .map((block) => (isCut(block) || hasTwins(block) ? { ...block, values: [] } : block));
  return runs(shown, continues).map((run) => [cutsBefore(Math.max(run[0].start, start)).map((cut) => cut.element), element(run)]);
}

function continues(run, block) {
  if (!block.values.length) return block.kind === "item" && run[0].kind === "item";
  const known = new Set([run[0], run.at(-1)].flatMap(({ values }) => values.map(({ column }) => column)));
  return 2 * block.values.filter(({ column }) => known.has(column)).length > Math.min(block.values.length, known.size);
}

/** A row leaves out its blank cells, so the table's columns are those of all its rows, in order. */
function columnsOf(rows) {
  const columns = [];
  for (const { values } of rows) {
    let next = 0;
    for (const { column } of values) {
      if (!columns.includes(column)) columns.splice(next, 0, column);
      next = columns.indexOf(column) + 1;
    }
  }
  return columns;
}
