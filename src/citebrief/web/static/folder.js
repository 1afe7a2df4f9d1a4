// The state of the index: a line in the header, a banner when it matters, and a view with the skipped files.

import { get } from "./api.js";
import { $, counted, failure, fill, h, notice, stepText } from "./dom.js";
import { offerLanguages } from "./form.js";

const MOST_SKIPPED = 1000;
const changes = new EventTarget();
let status = null;

export async function watchStatus() {
  for (let last = null; ; ) {
    let problem = null;
    status = await get("status").catch((error) => ((problem = error), null));
    const now = JSON.stringify(status ?? problem.status);
    if (now !== last) {
      showHeader(problem);
      changes.dispatchEvent(new Event("change"));
    }
    last = now;
    await new Promise((wake) => setTimeout(wake, status?.indexing ? 300 : 2000));
  }
}

const skippedFiles = () => new Set(status.skipped.map((entry) => entry.path)).size;

function showHeader(problem) {
  const line = $("#status");
  line.dataset.state = problem || status.error ? "error" : status.indexing ? "busy" : "ready";
  if (problem) {
    fill(line, "Not connected");
    return fill($("#banner"), failure(problem));
  }
  const held = [counted(status.documents, "document"), skippedFiles() && `${skippedFiles().toLocaleString("en")} skipped`];
  fill(line, status.indexing ? stepText(status.indexing) : held.filter(Boolean).join(" · "));
  fill($("#banner"), banner());
  offerLanguages(status.languages);
}

function banner() {
  const { edition, error, indexing, documents } = status;
  if (error) {
    const title = edition === null ? "The folder could not be indexed" : "Answers come from the last index";
    return h("div.notice.error", {}, h("strong", {}, title), h("p", {}, error));
  }
  if (edition === null) {
    const { done = 0, total = 0 } = indexing ?? {};
    const bar = h("progress", { "aria-label": "Indexing", max: total || null, value: total ? done : null });
    return notice("Reading your documents", h("p", {}, "You can ask now. The answer follows once they are read."), bar);
  }
  if (!documents && !indexing) {
    const why = skippedFiles() > 0 && h("a", { href: "/?view=folder" }, "See why files were skipped");
    return notice("There are no readable documents here", h("p", {}, "Add some to the folder, and they are read at once."), why);
  }
}

export function showFolder(view, _, signal) {
  let last = null;
  const show = () => {
    const now = JSON.stringify({ ...status, briefs: 0 });
    if (now !== last) fill(view, status && details());
    last = now;
  };
  changes.addEventListener("change", show, { signal });
  show();
}

function details() {
  const { roots, documents, languages, indexing, skipped, error } = status;
  const facts = {
    Watching: roots.join("\n"),
    Holds: counted(documents, "document"),
    Languages: languages.join(", "),
    Index: indexing ? stepText(indexing) : error ? "Not up to date" : "Up to date",
    "For programs": h("a", { href: "/docs/" }, "The HTTP API"),
  };
  const entry = ({ path, reason }) => h("li", {}, h("bdi", {}, path), h("span.muted", {}, reason));
  return [
    h("h2.heading", {}, "The folder"),
    h("dl.facts", {}, Object.entries(facts).map(([name, value]) => value && [h("dt", {}, name), h("dd", {}, value)])),
    h("h2.heading.ruled", {}, skipped.length ? `${counted(skippedFiles(), "file")} skipped, wholly or in part` : "No file was skipped"),
    h("ul.skipped", {}, skipped.slice(0, MOST_SKIPPED).map(entry)),
    skipped.length > MOST_SKIPPED && h("p.muted", {}, "The command citebrief status lists the rest."),
  ];
}
