// A brief, sentence by sentence.

import { events } from "./api.js";
import { announce, button, counted, download, empty, failure, fill, h, notice, stepText, working } from "./dom.js";
import { again, filterOf, link, remember } from "./route.js";
import { opener, passage } from "./source.js";

export async function showAsk(view, state, signal) {
  if (!state.q && !state.summary) return fill(view, welcome(state));
  const [text, sources, ending] = [h("div.brief", { dir: "auto" }), h("ol.sources"), h("div")];
  fill(view, h(`h2.${state.q ? "unseen" : "heading"}`, {}, state.q ? "Answer" : "Summary"), text, ending);
  const stop = new AbortController();
  const activity = h("div", {}, working("Starting…"));
  fill(ending, h("div.row", {}, activity, button("Stop", () => stop.abort())));
  const [kept, numbered] = [[], new Map()];
  try {
    // Back shows the brief as it was, without writing it again.
    for await (const event of history.state?.events ?? written(state, AbortSignal.any([signal, stop.signal]))) {
      signal.throwIfAborted();
      if (event.event === "queued") fill(activity, working(`Waiting behind ${counted(event.ahead, "question")}…`));
      else if (event.event === "progress") fill(activity, working(stepText(event)));
      else kept.push(event);
      if (event.event === "sentence") {
        text.append(sentence(event), " ");
        for (const source of event.sources) numbered.set(source.number, source);
      }
    }
  } catch (error) {
    if (stop.signal.aborted) return fill(ending, notice("Stopped", button("Ask again", again, "plain")));
    if (!kept.length) throw error;
    return fill(ending, failure(error, again));
  }
  remember({ events: kept });
  const { brief } = kept.at(-1);
  fill(sources, [...numbered.values()].map(sourceEntry));
  fill(ending, brief.answered ? answer(brief, sources, state) : refusal(brief, state));
  announce(brief.answered ? `The brief is ready: ${counted(brief.sentences.length, "sentence")}.` : brief.notes.join(" "));
}

function written(state, signal) {
  const { path, where, ...filter } = filterOf(state);
  const body = { ...filter, path: path && [path], where: where && [where], words: state.words };
  return events(state.q ? "ask" : "summarize", { ...body, question: state.q || undefined, extractive: !!state.extractive }, signal);
}

const welcome = (state) =>
  empty(
    "Answers that you can check",
    "Ask in your own words. Every sentence of the brief cites its source, and one click shows it. If the documents hold no answer, you are told so.",
    h("a", { href: link({ ...state, summary: 1 }) }, "Or summarise the documents"),
  );

function sentence({ sentence: { text, language, citations }, marks }) {
  const words = h("span", { lang: language }, text);
  const tag = language !== "en" && h("span.language", {}, language);
  // The word joiner keeps a mark on the line of its sentence.
  return opener(h("span.sentence", {}, tag, words, marks.map((n) => ["\u2060", h("span.mark", {}, String(n))])), citations);
}

const sourceEntry = ({ number, name, citations }) =>
  h("li", {}, opener(h("div", {}, h("span.mark", {}, String(number)), h("bdi", {}, name)), citations));

function answer(brief, sources, state) {
  const cited = new Set(brief.sentences.flatMap(({ citations }) => citations.map((citation) => citation.doc_id)));
  const copy = button("Copy", async () => {
    const result = await navigator.clipboard.writeText(plainText(brief, sources)).then(() => "Copied", () => "Not allowed");
    announce(result);
    fill(copy, result);
    setTimeout(() => fill(copy, "Copy"), 2000);
  });
  const name = (state.q || "summary").replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60).replace(/^-|-$/g, "") || "brief";
  const save = button("Download", () => download(`${name}.md`, brief.markdown_with_quotes, "text/markdown"));
  const skipped = brief.skipped_files ? `; ${counted(brief.skipped_files, "file")} skipped` : "";
  const drew = `Drew on ${cited.size.toLocaleString("en")} of ${counted(brief.documents_searched, "document")}${skipped}`;
  return [
    brief.notes.map((note) => notice("", h("p", {}, note))),
    h("div.row.ruled", {}, h("h2.heading", {}, "Sources"), h("span.muted", {}, drew), copy, save),
    sources,
  ];
}

/** What is on the screen, to paste into a mail or a document. */
function plainText(brief, sources) {
  const text = [...document.querySelectorAll(".sentence")].map((element) => {
    const marks = [...element.querySelectorAll(".mark")].map((mark) => `[${mark.textContent}]`);
    return `${element.querySelector("[lang]").textContent} ${marks.join("")}`;
  });
  const names = [...sources.querySelectorAll("bdi")].map((name, n) => `[${n + 1}] ${name.textContent}`);
  return [text.join(" "), ...brief.notes, names.join("\n")].join("\n\n");
}

function refusal(brief, state) {
  const search = state.q && h("a", { href: link({ view: "search", q: state.q, ...filterOf(state) }) }, "Search for these words");
  return [
    notice("No answer", brief.notes.map((note) => h("p", {}, note)), search),
    brief.nearest.length > 0 && h("h2.heading", {}, "The nearest passages"),
    h("ul.passages", {}, brief.nearest.map((citation) => passage(citation, h("p.clipped", { dir: "auto" }, citation.quote)))),
  ];
}
