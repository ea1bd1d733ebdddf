// Calls to the notebook's server.

// A suspended server refuses nothing, and answers once it is resumed. So a late request is only announced.
const patience = 2000;
const late = new Set();

function announceIfLate() {
  const show = () => (document.querySelector(".silent").hidden = late.size === 0);
  const timer = setTimeout(() => {
    late.add(timer);
    show();
  }, patience);
  return () => {
    clearTimeout(timer);
    late.delete(timer);
    show();
  };
}

// request throws the server's reason when it refuses, with its status. An error without a status means no answer.
export async function request(method, path, body, options = {}) {
  const answered = announceIfLate();
  let response;
  try {
    response = await fetch(path, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), ...options });
  } catch {
    throw serverStopped("has stopped");
  } finally {
    answered();
  }
  if (!response.ok) throw Object.assign(new Error((await response.text()).trim()), { status: response.status });
  return response;
}

export function serverStopped(when) {
  return new Error(`the notebook's server ${when}; run “${document.body.dataset.command}”, and open the address that it prints`);
}

// events yields the lines of JSON with which the server answers a run.
export async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => reader.read().catch(() => ({ done: true })); // The caller sees that the last event is missing.
  let rest = "";
  for (let chunk = await read(); !chunk.done; chunk = await read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}
