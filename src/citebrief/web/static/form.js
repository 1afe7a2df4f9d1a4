// The question box, its options and the filter.

import { get } from "./api.js";
import { $, fill, h } from "./dom.js";
import { FILTER, go, link, route } from "./route.js";

const form = $("#form");
const fields = form.elements;
const NAMES = { path: "In", where: "With", since: "Since", until: "Until", language: "Language", theme: "Theme" };
const WORDING = new Map([
  ["ask", { action: "Ask", label: "Question", hint: "Ask a question about your documents" }],
  ["search", { action: "Search", label: "Search terms", hint: "Search your documents" }],
  ["documents", { action: "List", label: "Name", hint: "Words in a file's name or title" }],
  ["table", { action: "Fill", label: "Columns", hint: "A question on each line, such as:\nWhat is the notice period?\nWhich law governs it?" }],
]);
const LENGTHS = [50, 100, 150, 250, 400, 600, 1000];
const MOST_EARLIER = 10;
const drafts = new Map(); // of each view: the text that is typed and not yet sent, and the query that it replaces

let box = $("#line"); // or, for a table, the box of several lines

export const hasForm = (view) => WORDING.has(view);

export function focusQuery() {
  if (form.hidden) return;
  box.focus();
  if (!drafts.has(route().view)) box.select();
}

export function showForm(state) {
  form.hidden = !hasForm(state.view);
  if (form.hidden) return;
  const { action, label, hint } = WORDING.get(state.view);
  fill($("#submit"), action);
  box = $(state.view === "table" ? "#lines" : "#line");
  for (const field of fields.q) field.hidden = field.disabled = field !== box;
  Object.assign(box, { ariaLabel: label, placeholder: hint, value: textFor(state) });
  if (state.language) offerLanguages([state.language]);
  for (const name of FILTER) if (fields[name]) fields[name].value = state[name] ?? "";
  offerLengths(state.words);
  fields.extractive.checked = Boolean(state.extractive);
  fill($("#conditions"), Object.keys(NAMES).filter((key) => state[key]).map((key) => condition(state, key)));
}

function textFor({ view, q }) {
  if (q && drafts.get(view)?.replaces !== q) drafts.delete(view);
  const carried = view === "search" ? drafts.get("ask")?.text : null;
  return drafts.get(view)?.text ?? q ?? carried ?? "";
}

function condition(state, key) {
  const text = h("bdi", {}, `${NAMES[key]} ${state[key]}`);
  if (key === "theme") nameTheme(text, state);
  const href = link({ ...state, [key]: "", ...(key === "theme" && { themes_key: "" }) });
  return h("a.chip.set", { href }, text, h("span", { role: "img", "aria-label": "remove this condition" }, "×"));
}

async function nameTheme(text, state) {
  const { themes = [], key } = await get("themes").catch(() => ({})); // the view reports any failure
  const theme = (state.themes_key ?? key) === key && themes.find(({ number }) => number === Number(state.theme));
  if (key) text.append(theme ? `: ${theme.label}` : ", which is gone");
}

export function offerLanguages(codes) {
  const names = new Intl.DisplayNames("en", { type: "language" });
  const offered = [...fields.language.options].map((option) => option.value);
  const fresh = codes.filter((code) => /^[a-z]{2}$/.test(code) && !offered.includes(code));
  fields.language.append(...fresh.map((code) => new Option(names.of(code), code)));
}

function offerLengths(chosen = "") {
  const lengths = [...new Set([...LENGTHS, Number(chosen) || LENGTHS[0]])].sort((a, b) => a - b);
  fill(fields.words, fields.words.options[0], lengths.map((words) => new Option(`${words} words`, words)));
  fields.words.value = Number(chosen) || "";
}

$(".query").addEventListener("input", () => {
  const { view, q } = route();
  drafts.set(view, { text: box.value, replaces: q });
});

$("#lines").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

$("#filter-toggle").addEventListener("click", (event) => {
  $("#filter").hidden = !$("#filter").hidden;
  event.target.ariaExpanded = !$("#filter").hidden;
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { view, theme, themes_key, summary, q, earlier } = route();
  const { words, extractive, ...typed } = Object.fromEntries([...new FormData(form)].map(([key, text]) => [key, text.trim()]));
  const state = { view, theme, themes_key, ...typed, extractive: view === "table" && extractive };
  if (view === "ask") {
    // The same question again, as with another length, takes the place of its last answer.
    const before = q && q !== typed.q ? [...earlier, q] : earlier;
    Object.assign(state, { words, extractive, summary: !typed.q && summary, earlier: typed.q && before.slice(-MOST_EARLIER) });
  }
  drafts.delete(view);
  go(link(state), true);
  if (view === "ask") focusQuery(); // so that typing starts the next question
});
