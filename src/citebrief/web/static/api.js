// Requests to the server. The token is kept in localStorage, since a cookie would also go to other ports.

const address = new URL(location);
const linked = address.searchParams.get("token");
if (linked) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

// Every tab shares the stored token, so that of an old link must not replace it.
export const signedIn =
  linked &&
  fetch("/api/status", { headers: { Authorization: `Bearer ${linked}` } }).then(
    (response) => response.ok && stored(() => localStorage.setItem("token", linked)),
    () => null, // the next request reports it
  );

function stored(use) {
  try {
    return use();
  } catch {
    return null; // the browser blocks storage, so the token lasts as long as this tab
  }
}

export const token = () => stored(() => localStorage.getItem("token")) ?? linked;

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const unreachable = () => new Refusal(0, "Start it again with citebrief serve, and open the link that it prints.");

/** It tells which state of the folder a response was made from. */
export const fingerprintOf = (response) => response.headers.get("Citebrief-Fingerprint");

export async function request(path, query, options) {
  await signedIn;
  const headers = { Authorization: `Bearer ${token()}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, { headers, ...options }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: `The server answered with status ${response.status}.` }));
  throw new Refusal(response.status, problem.detail);
}

export async function get(path, query, signal) {
  const response = await request(path, query, { signal });
  return { fingerprint: fingerprintOf(response), ...(await response.json()) };
}

export const post = (path, body, signal) => request(path, {}, { method: "POST", body: JSON.stringify(body), signal });

/** The events of a long job, up to `done`. */
export async function* events(path, body, signal) {
  const response = await post(path, { ...body, stream: true }, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value } = await reader.read().catch(() => ({}));
    if (value === undefined) throw unreachable();
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.event === "error") throw new Refusal(event.status, event.detail);
      yield { fingerprint: fingerprintOf(response), ...event };
      if (event.event === "done") return;
    }
  }
}
