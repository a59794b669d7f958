// Calls to the server. A failure throws an Error whose message is fit to show.

export const SESSIONS = "/api/research/sessions";

export async function request(path, options = {}) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server cannot be reached. Check that deep-inquire serve is running.");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  const error = new Error(body.error?.message ?? `The server answered with ${response.status}.`);
  throw Object.assign(error, { status: response.status });
}

/** api("/path") reads; api("/path", "POST", {…}) sends JSON. */
export async function api(path, method = "GET", body = undefined) {
  const headers = body === undefined ? {} : { "Content-Type": "application/json" };
  const response = await request(path, { method, headers, body: JSON.stringify(body) });
  return response.status === 204 ? null : response.json();
}

export async function upload(file) {
  // A browser will not send a file that was saved since, and reports that as a network fault.
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Error(`${file.name} has changed or moved since it was chosen, or is a folder. Choose it again.`);
  });
  const path = `/api/uploads?name=${encodeURIComponent(file.name)}`;
  return (await (await request(path, { method: "POST", body: file })).json()).id;
}

export async function startSession(body, path = SESSIONS) {
  const { id } = await api(path, "POST", body);
  location.hash = `#/run/${id}`;
  // Until the form that asked is gone, it could be sent again.
  await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
}

export const startJob = (body) => startSession(body, "/api/jobs");
