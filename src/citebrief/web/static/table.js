// The same questions, put to each document. A table goes on filling while another view is in front.

import { events, post } from "./api.js";
import { announce, button, counted, download, empty, failure, fill, h, notice, stepText, working } from "./dom.js";
import { watchForChanges } from "./folder.js";
import { Grid } from "./grid.js";
import { again, filterFields, link } from "./route.js";

const FORMATS = [
  ["CSV", "csv", "csv"],
  ["Excel", "xlsx", "xlsx"],
  ["Markdown", "markdown", "md"],
  ["JSON", "json", "json"],
];
const RECENT = 20; // rows whose pace gives the time left. Those kept from an earlier run come at once
let latest = null;

export async function showTable(view, state, signal, afresh) {
  if (!state.q) {
    return fill(view, empty("The same facts from each document", "Type a question for each column. Every cell is one document's own answer, and opens its source."));
  }
  if (afresh || latest?.address !== link(state)) {
    latest?.stop.abort();
    latest = begin(state);
  }
  fill(view, latest.element);
  const fingerprint = await latest.fingerprint;
  if (!signal.aborted) watchForChanges(fingerprint);
}

function begin(state) {
  const questions = state.q.split("\n").filter((line) => line.trim());
  const body = { ...filterFields(state), questions, extractive: !!state.extractive };
  const [stop, status, rows] = [new AbortController(), h("div"), h("div")];
  const fingerprint = new Promise((started) =>
    fillRows(body, status, rows, stop, started).catch((error) => {
      started(null);
      if (stop.signal.aborted) fill(status, notice("Stopped", h("p", {}, "The finished rows are kept."), button("Go on", again, "plain")));
      else fill(status, error.status !== 401 && failure(error, again));
    }),
  );
  return { address: link(state), element: h("div", {}, status, rows), stop, fingerprint };
}

async function fillRows(body, status, rows, stop, started) {
  const [activity, bar, times] = [working("Starting…"), h("progress", { "aria-label": "Rows done" }), []];
  const say = (text) => (activity.lastChild.data = text);
  fill(status, h("div.row", {}, activity, button("Stop", () => stop.abort())), bar);
  let grid, total;
  for await (const event of events("table", body, stop.signal)) {
    if (event.event === "queued") say(`Waiting behind ${counted(event.ahead, "table")}…`);
    else if (event.event === "table") {
      [grid, total] = [new Grid(event.questions), event.total];
      fill(rows, grid.element);
      started(event.fingerprint);
    } else if (event.event === "row") {
      grid.add(event.row);
      times.push(performance.now());
      Object.assign(bar, { max: total, value: grid.length });
      say(`${grid.length.toLocaleString("en")} of ${counted(total, "row")}${timeLeft(times.slice(-RECENT), total - grid.length)}`);
    } else if (event.event === "progress" && !grid?.length) say(stepText(event));
  }
  if (!total) fill(rows, empty("No documents", "Remove a condition."));
  fill(status, total > 0 && downloads(body, total));
  announce(`The table is ready: ${counted(total, "row")}.`);
}

function timeLeft(times, rows) {
  const seconds = (rows * (times.at(-1) - times[0])) / (times.length - 1) / 1000;
  if (!(seconds > 3)) return "";
  return `, about ${seconds < 90 ? counted(Math.round(seconds), "second") : counted(Math.round(seconds / 60), "minute")} left`;
}

/** The server has kept the cells, so asking again for a file is quick. */
function downloads(body, total) {
  const problem = h("div");
  const control = ([name, format, suffix]) =>
    button(name, async ({ target }) => {
      target.disabled = true;
      fill(problem);
      await post("table", { ...body, format })
        .then(async (response) => download(`table.${suffix}`, await response.blob()))
        .catch((error) => fill(problem, failure(error)));
      target.disabled = false;
    });
  const group = h("div.chips", { role: "group", "aria-label": "Download" }, h("span.muted", {}, "Download"), FORMATS.map(control));
  return [h("div.row.apart", {}, h("h2.heading", {}, counted(total, "row")), group), problem];
}
