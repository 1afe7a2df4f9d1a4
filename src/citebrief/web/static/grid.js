// The rows of a table across documents, which stay in order as they arrive.

import { wording } from "./brief.js";
import { button, details, fill, h } from "./dom.js";
import { sectionOf } from "./reader.js";
import { opener, wholeDocument } from "./source.js";

const AT_A_TIME = 200;
const collator = new Intl.Collator(undefined, { numeric: true });

export class Grid {
  #rows = [];
  #shown = AT_A_TIME;
  #order = null; // the column and the direction. Until one is chosen, rows stand as they came
  #body = h("tbody");
  #more = Object.assign(button("Show more", () => this.#showMore(), "plain"), { hidden: true });

  constructor(questions) {
    const head = (name, column) => h("th", { scope: "col" }, button(h("bdi", {}, name), () => this.#sortBy(column), "sorts"));
    this.heads = ["Document", ...questions].map(head);
    const table = h("table.grid", {}, h("thead", {}, h("tr", {}, this.heads)), this.#body);
    table.style.setProperty("--columns", questions.length);
    this.element = h("div", {}, h("div.scrolls", {}, table), this.#more);
  }

  get length() {
    return this.#rows.length;
  }

  add(row) {
    const entry = { row, keys: [row.doc_id, ...row.cells.map(sortKey)] };
    const at = this.#order ? this.#rows.findLastIndex((other) => this.#compare(other, entry) <= 0) + 1 : this.length;
    this.#rows.splice(at, 0, entry);
    if (at < this.#shown) this.#body.insertBefore(lineOf(entry), this.#body.children[at] ?? null);
    this.#body.children[this.#shown]?.remove();
    this.#more.hidden = this.length <= this.#shown;
  }

  /** Cells with no answer come last, in either direction. */
  #compare(a, b) {
    const [first, second] = [a, b].map(({ keys }) => keys[this.#order.column]);
    return !first - !second || this.#order.sign * collator.compare(first, second);
  }

  #sortBy(column) {
    this.#order = { column, sign: this.#order?.column === column ? -this.#order.sign : 1 };
    this.heads.forEach((head, n) => (head.ariaSort = n !== column ? null : this.#order.sign > 0 ? "ascending" : "descending"));
    this.#rows.sort((a, b) => this.#compare(a, b));
    this.#draw();
  }

  #showMore() {
    this.#shown += AT_A_TIME;
    this.#draw();
  }

  #draw() {
    fill(this.#body, this.#rows.slice(0, this.#shown).map(lineOf));
    this.#more.hidden = this.length <= this.#shown;
  }
}

/** Without its comma, 1,200 is one number, and follows 900. */
const sortKey = ({ text }) => text.replace(/(?<=\d),(?=\d{3})/g, "");

function lineOf(entry) {
  const { doc_id: id, title, skipped, cells } = entry.row;
  const name = h("div", {}, h("bdi", {}, id.split(/(?<=[/_#])/).map((part) => [part, h("wbr")])), title && details(title));
  entry.line ??= skipped
    ? h("tr", {}, h("th", { scope: "row" }, name), h("td.muted", { colspan: cells.length }, `not read: ${skipped}`))
    : h("tr", {}, h("th", { scope: "row" }, opener(name, wholeDocument({ id, title }))), cells.map(cell));
  return entry.line;
}

function cell({ answered, sentences, notes }) {
  const remarks = notes.map((note) => h("p.remark", { dir: "auto" }, note));
  if (!answered) return h("td.muted", {}, notes.length ? remarks : "not found");
  const citations = sentences.flatMap((sentence) => sentence.citations);
  const lines = sentences.map((sentence) => h(sentence.kind === "code" ? "pre" : "p", { dir: "auto" }, wording(sentence)));
  return h("td", {}, opener(h("div", {}, lines, details(citations[0].place, sectionOf(citations[0])), remarks), citations));
}
