// Calling the API. Every request may be sent again: a change keeps its Idempotency-Key and body.

const ATTEMPTS = 6;
const TIMEOUT_MS = 15_000;
const WORTH_RETRYING = [429, 502, 503, 504];

/** A refusal (RFC 9457), or status 0 and `unreachable` when no answer came. */
export class Problem extends Error {
  constructor(status, body = {}, retryAfter = 0) {
    const { code = "unreachable", detail = code, errors = [] } = body;
    super(detail);
    Object.assign(this, { status, code, errors, body, retryAfterMs: retryAfter * 1000 });
  }

  get isTransient() {
    return this.status === 0 || WORTH_RETRYING.includes(this.status);
  }
}

/** Unlike `crypto.randomUUID`, this also works on a page without HTTPS. */
export function randomHex(length = 16) {
  const bytes = crypto.getRandomValues(new Uint8Array(length));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Growing and uneven, so that a restarted service does not get all its clients at once. */
export const backoffMs = (failures) =>
  Math.min(8000, 400 * 2 ** failures) * (0.5 + Math.random() / 2);

export function apiUrl(path, query = {}) {
  const url = new URL(`v1/${path}`, location.href);
  for (const [name, value] of Object.entries(query)) {
    if (value != null && value !== "") url.searchParams.set(name, value);
  }
  return url;
}

export const tablePath = (id) => `tables/${encodeURIComponent(id)}`;

export async function request(method, path, options = {}) {
  const { token, body, query, attempts = ATTEMPTS, read = (answer) => answer.json() } = options;
  const isFile = body instanceof Blob;
  const headers = {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(body && { "Content-Type": isFile ? body.type : "application/json" }),
    ...(method !== "GET" && { "Idempotency-Key": randomHex() }),
  };
  const message = { method, headers, body: isFile ? body : body && JSON.stringify(body) };
  for (let failures = 0; ; failures++) {
    try {
      return await send(apiUrl(path, query), message, read);
    } catch (problem) {
      const wait = Math.max(problem.retryAfterMs, backoffMs(failures));
      if (!problem.isTransient || failures + 1 >= attempts || wait > TIMEOUT_MS) {
        throw Object.assign(problem, { path });
      }
      await new Promise((wake) => setTimeout(wake, wait));
    }
  }
}

async function send(url, message, read) {
  const patience = new AbortController();
  let timer = setTimeout(() => patience.abort(), TIMEOUT_MS);
  try {
    const answer = await fetch(url, { ...message, signal: patience.signal });
    // A long history takes a while to arrive, once it has begun to.
    clearTimeout(timer);
    timer = setTimeout(() => patience.abort(), TIMEOUT_MS * 8);
    if (answer.ok) return answer.status === 204 ? null : await read(answer);
    const problem = await answer.json().catch(() => undefined);
    throw new Problem(answer.status, problem, Number(answer.headers.get("Retry-After")) || 0);
  } catch (error) {
    throw error instanceof Problem ? error : new Problem(0);
  } finally {
    clearTimeout(timer);
  }
}
