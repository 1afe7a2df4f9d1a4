// The state of the index: a line in the header, a banner when it matters, and a view with the skipped files.

import { get } from "./api.js";
import { $, button, counted, failure, fill, h, notice, stepText } from "./dom.js";
import { offerLanguages } from "./form.js";
import { again } from "./route.js";

const MOST_SKIPPED = 1000;
const changes = new EventTarget();
let status = null;
let inView = null; // the fingerprint of the folder that the view was made from

export function watchForChanges(fingerprint) {
  inView = fingerprint;
  fill($("#outdated"));
}

function sayOutdated() {
  const text = h("p", {}, "The folder has changed, so this may be out of date.");
  if (!$("#outdated").firstChild) fill($("#outdated"), h("div.notice.slim", {}, text, button("Refresh", again, "plain")));
}

export async function watchStatus() {
  for (let last = null; ; ) {
    let problem = null;
    const before = inView; // a view that arrives meanwhile may be newer than this status
    status = await get("status").catch((error) => ((problem = error), null));
    if (before && before === inView && status?.fingerprint && status.fingerprint !== before) sayOutdated();
    const now = JSON.stringify(status ?? problem.status);
    if (now !== last) {
      showHeader(problem);
      changes.dispatchEvent(new Event("change"));
    }
    last = now;
    await new Promise((wake) => setTimeout(wake, status?.indexing ? 300 : 2000));
  }
}

const countFiles = (entries) => new Set(entries.map((entry) => entry.path)).size;
const skippedFiles = () => countFiles(status.skipped.filter((entry) => entry.lost));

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
  fill($("#destination"), status.destination && `Your question, and the passages that answer it, are sent to ${status.destination}.`);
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
    const why = status.skipped.length > 0 && h("a", { href: "/?view=folder" }, "See why files were skipped");
    return notice("There are no readable documents here", h("p", {}, "Add some to the folder, and they are read at once."), why);
  }
}

export function showFolder(view, _, signal) {
  let last = null;
  const show = () => {
    const now = JSON.stringify({ ...status, briefs: 0 });
    if (now !== last) fill(view, status && overview());
    last = now;
  };
  changes.addEventListener("change", show, { signal });
  show();
}

function overview() {
  const { roots, documents, languages, indexing, skipped, not_included, error } = status;
  const facts = {
    Watching: roots.join("\n"),
    Holds: counted(documents, "document"),
    "Not read": not_included > 0 && `${counted(not_included, "file")}, because the index remembers --include`,
    Languages: languages.join(", "),
    Index: indexing ? stepText(indexing) : error ? "Not up to date" : "Up to date",
    "For programs": h("a", { href: "/docs/" }, "The HTTP API"),
  };
  const [lost, leftOut] = [true, false].map((isLost) => skipped.filter((entry) => entry.lost === isLost));
  return [
    h("h2.heading", {}, "The folder"),
    h("dl.facts", {}, Object.entries(facts).map(([name, value]) => value && [h("dt", {}, name), h("dd", {}, value)])),
    listing(lost.length ? `${counted(countFiles(lost), "file")} skipped, wholly or in part` : "No file was skipped", lost),
    leftOut.length > 0 && listing("Left out as private, hidden or blank", leftOut),
  ];
}

const listing = (title, entries) => [
  h("h2.heading.ruled", {}, title),
  h("ul.skipped", {}, entries.slice(0, MOST_SKIPPED).map(({ path, reason }) => h("li", {}, h("bdi", {}, path), h("span.muted", {}, reason)))),
  entries.length > MOST_SKIPPED && h("p.muted", {}, "The command citebrief status lists the rest."),
];
