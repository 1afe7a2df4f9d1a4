// Requests to the server. The token is kept in localStorage, since a cookie would also go to other ports.

const address = new URL(location);
const linked = address.searchParams.get("token");
if (linked) {
  stored(() => localStorage.setItem("token", linked));
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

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

export async function request(path, query, options) {
  const headers = { Authorization: `Bearer ${token()}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, { headers, ...options }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: `The server answered with status ${response.status}.` }));
  throw new Refusal(response.status, problem.detail);
}

export const get = async (path, query, signal) => (await request(path, query, { signal })).json();

/** The events of a brief, up to `done`. */
export async function* events(path, body, signal) {
  const response = await request(path, {}, { method: "POST", body: JSON.stringify({ ...body, stream: true }), signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value } = await reader.read().catch(() => ({}));
    if (value === undefined) throw unreachable();
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.event === "error") throw new Refusal(event.status, event.detail);
      yield event;
      if (event.event === "done") return;
    }
  }
}
