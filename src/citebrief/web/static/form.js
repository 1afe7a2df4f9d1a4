// The question box, its options and the filter.

import { get } from "./api.js";
import { $, fill, h } from "./dom.js";
import { FILTER, go, link, route } from "./route.js";

const form = $("#form");
const fields = form.elements;
const NAMES = { path: "In", where: "With", since: "Since", until: "Until", language: "Language", theme: "Theme" };

export function focusQuery() {
  if (!form.hidden) fields.q.select();
}

export function showForm(state) {
  const asking = state.view === "ask";
  form.hidden = !asking && state.view !== "search";
  fill($("#submit"), asking ? "Ask" : "Search");
  fields.q.ariaLabel = asking ? "Question" : "Search terms";
  fields.q.placeholder = asking ? "Ask a question about your documents" : "Search your documents";
  if (state.language) offerLanguages([state.language]);
  for (const name of ["q", ...FILTER]) if (fields[name]) fields[name].value = state[name] ?? "";
  if (asking) {
    fields.words.value = state.words ?? fields.words.defaultValue;
    fields.extractive.checked = Boolean(state.extractive);
  }
  showLength();
  fill($("#conditions"), FILTER.filter((key) => state[key]).map((key) => condition(state, key)));
}

function condition(state, key) {
  const text = h("bdi", {}, `${NAMES[key]} ${state[key]}`);
  if (key === "theme") nameTheme(text, state.theme);
  const href = link({ ...state, [key]: "" });
  return h("a.chip.set", { href }, text, h("span", { role: "img", "aria-label": "remove this condition" }, "×"));
}

/** As documents change, a number may come to mean another theme. Its label shows which. */
async function nameTheme(text, number) {
  const { themes } = await get("themes").catch(() => ({ themes: [] })); // the view reports any failure
  text.append(...themes.filter((theme) => theme.number === Number(number)).map((theme) => `: ${theme.label}`));
}

export function offerLanguages(codes) {
  const names = new Intl.DisplayNames("en", { type: "language" });
  const offered = [...fields.language.options].map((option) => option.value);
  const fresh = codes.filter((code) => /^[a-z]{2}$/.test(code) && !offered.includes(code));
  fields.language.append(...fresh.map((code) => new Option(names.of(code), code)));
}

function showLength() {
  fields.words.ariaValueText = $("#words").textContent = `${fields.words.value} words`;
}

fields.words.addEventListener("input", showLength);

$("#filter-toggle").addEventListener("click", (event) => {
  $("#filter").hidden = !$("#filter").hidden;
  event.target.ariaExpanded = !$("#filter").hidden;
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { view, theme, summary } = route();
  const state = { view, theme, ...Object.fromEntries([...new FormData(form)].map(([key, text]) => [key, text.trim()])) };
  if (view !== "ask") state.extractive = "";
  if (view !== "ask" || state.words === fields.words.defaultValue) state.words = "";
  go(link({ ...state, summary: !state.q && summary }));
});
