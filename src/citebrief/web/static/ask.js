// A conversation: the newest brief as it is written, and the earlier ones below it.

import { events } from "./api.js";
import { append, ending, passages } from "./brief.js";
import { announce, button, counted, empty, failure, fill, h, notice, stepText, working } from "./dom.js";
import { watchForChanges } from "./folder.js";
import { again, filterFields, filterOf, link } from "./route.js";

const MOST_KEPT = 100;
const kept = []; // finished briefs, so that Back and the next question show them without writing them again

export async function showAsk(view, state, signal, afresh) {
  if (!state.q && !state.summary) return fill(view, welcome(state));
  const [text, rest] = [h("div.brief"), h("div")];
  const restart = h("a.chip", { href: link(filterOf(state)) }, "New conversation");
  const title = h("div.row.apart", {}, h("h2.question", { dir: "auto" }, state.q || "Summary"), restart);
  fill(view, h("section.turn", {}, title, text, rest), earlierTurns(state));
  const known = afresh ? null : kept.findLast((turn) => link(turn.state) === link(state));
  for (const event of known?.events ?? []) if (event.sentence) append(text, event);
  const received = known?.events ?? (await write(state, text, rest, signal));
  if (!received) return;
  if (!known) kept.splice(0, kept.push({ state, events: received }) - MOST_KEPT);
  const { brief, fingerprint } = received.at(-1);
  watchForChanges(fingerprint);
  fill(rest, ending(received, state));
  announce(brief.answered ? `The brief is ready: ${counted(brief.sentences.length, "sentence")}.` : brief.notes.join(" "));
}

/** Show each sentence as it arrives. Returns the events, unless the brief was stopped or failed. */
async function write(state, text, rest, signal) {
  const [stop, received] = [new AbortController(), []];
  const [activity, evidence] = [h("div", {}, working("Starting…")), h("div.evidence")];
  fill(rest, h("div.row", {}, activity, button("Stop", () => stop.abort())), evidence);
  const asked = state.q && { question: state.q, earlier: state.earlier };
  const body = { ...filterFields(state), ...asked, words: state.words, extractive: !!state.extractive };
  try {
    for await (const event of events(state.q ? "ask" : "summarize", body, AbortSignal.any([signal, stop.signal]))) {
      signal.throwIfAborted();
      if (event.event === "queued") fill(activity, working(`Waiting behind ${counted(event.ahead, "question")}…`));
      else if (event.event === "progress") fill(activity, working(stepText(event)));
      else if (event.event === "evidence") fill(evidence, h("h3.heading", {}, "Found so far"), passages(event.citations));
      else received.push(event);
      if (event.sentence) append(text, event);
    }
    return received;
  } catch (error) {
    if (error.status === 401 || signal.aborted) throw error;
    fill(rest, stop.signal.aborted ? notice("Stopped", button("Ask again", again, "plain")) : failure(error, again));
  }
}

function earlierTurns(state) {
  const turn = (q, n) => {
    const known = kept.findLast((turn) => turn.state.q === q && (n === 0 || turn.state.earlier.at(-1) === state.earlier[n - 1]));
    const text = h("div.brief");
    for (const event of known?.events ?? []) if (event.sentence) append(text, event);
    const askAgain = h("a", { href: link({ ...state, q, earlier: state.earlier.slice(0, n) }) }, "Ask this again");
    return h("section.turn", {}, h("h2.question", { dir: "auto" }, q), known ? [text, ending(known.events, known.state)] : askAgain);
  };
  return state.earlier.map(turn).reverse();
}

const welcome = (state) =>
  empty(
    "Answers that you can check",
    "Ask in your own words. Every sentence of the brief cites its source, and one click shows it. If the documents hold no answer, you are told so.",
    h("a", { href: link({ ...state, summary: 1 }) }, "Or summarise the documents"),
  );
