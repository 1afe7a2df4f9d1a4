// Small parts that the views share. Strings only ever become text nodes, never markup.

export const $ = (selector) => document.querySelector(selector);

/** `h("a.chip", {href}, "text")`. Attributes that start with "on" are listeners; false and null are left out. */
export function h(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const announce = (text) => fill($("#announcer"), text);

export const button = (label, onclick, kind = "quiet") => h(`button.${kind}`, { type: "button", onclick }, label);

export const working = (text) => h("p.working", {}, h("span.spinner"), text);

export const stepText = ({ stage, done, total }) =>
  total > 2 ? `${stage}: ${Math.floor((100 * done) / total)}%` : `${stage}…`;

export const empty = (title, ...text) => h("div.empty", {}, h("h2", {}, title), text.map((line) => h("p", {}, line)));

export const notice = (title, ...rest) => h("div.notice", {}, title && h("strong", {}, title), rest);

const TITLES = { 0: "The server does not answer", 401: "This page needs its link", 410: "That theme is gone", 429: "The server is busy" };

export function failure(error, retry) {
  const text = error.status === 401 ? "Open the link that citebrief serve printed in your terminal." : error.message;
  const title = h("strong", {}, TITLES[error.status] ?? "That did not work");
  const remedy = error.status === 410 ? h("a", { href: "/?view=themes" }, "See the themes") : retry && button("Try again", retry, "plain");
  return h("div.notice.error", { role: "alert" }, title, h("p", {}, text), remedy);
}

export const details = (...parts) => h("div.details", {}, parts.filter(Boolean).map((part) => h("bdi", {}, part)));

/** A button that fetches the next part of a list. `next` adds it, and says whether there is still more. */
export function showMore(next) {
  const problem = h("div");
  const more = button("Show more", async () => {
    more.disabled = true;
    fill(problem);
    more.hidden = !(await next().catch((error) => fill(problem, failure(error))));
    more.disabled = false;
  }, "plain");
  return [more, problem];
}

/**
 * Text with its spans marked. A span is a start, an end and perhaps the mark's class.
 * The server counts code points, where JavaScript's strings count UTF-16 units.
 */
export function marked(characters, spans, from = 0, to = characters.length) {
  const parts = [];
  for (const [first, last, kind] of spans.toSorted((a, b) => a[0] - b[0])) {
    const [start, end] = [Math.max(first, from), Math.min(last, to)];
    if (start >= end) continue;
    parts.push(characters.slice(from, start).join(""), h("mark", { class: kind }, characters.slice(start, end).join("")));
    from = end;
  }
  return [...parts, characters.slice(from, to).join("")];
}

export function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
