import { askForKey, currentKey } from './key.js';

const REQUEST_TIMEOUT_MS = 30_000;

/** An answer with an error status. */
export class Refusal extends Error {
  /** @param {number} status @param {string} detail */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** Asking again with the same key would get the same answer. @param {unknown} error */
export const isFinal = (error) => error instanceof Refusal && error.status < 500 && error.status !== 429;

/** @param {unknown} error */
export const reasonOf = (error) =>
  error instanceof Refusal ? error.message : 'The server cannot be reached.';

/** Relative, like every address here, so that the console works under a proxy's path. @param {string} id */
export const conversationPath = (id) => `v1/conversations/${encodeURIComponent(id)}`;

/** Leaves out what is empty. @param {Record<string, string | number | undefined>} fields */
export const queryOf = (fields) =>
  new URLSearchParams(
    Object.entries(fields).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])),
  );

/**
 * Sends a request with the key. On a 401 it asks for a key and tries again.
 * @param {string} path
 * @param {{ method?: string, body?: object, accept?: string, signal?: AbortSignal }} options with a body, it is a POST by default.
 * @returns {Promise<Response>}
 */
export async function request(
  path,
  { body, method = body ? 'POST' : 'GET', accept = 'application/json', signal } = {},
) {
  for (;;) {
    const key = currentKey();
    const response = await fetch(path, {
      method,
      body: body && JSON.stringify(body),
      cache: 'no-store',
      signal: signal ?? AbortSignal.timeout(REQUEST_TIMEOUT_MS),
      headers: {
        accept,
        ...(body && { 'content-type': 'application/json' }),
        ...(key && { authorization: `Bearer ${key}` }),
      },
    });
    if (response.ok) return response;
    const problem = await response.json().catch(() => ({}));
    const refusal = new Refusal(response.status, problem.detail ?? `The server answered ${response.status}.`);
    if (refusal.status !== 401) throw refusal;
    const reason = key ? 'The server did not accept that key.' : 'This server needs a key.';
    if (key === currentKey() && !(await askForKey(reason)))
      throw new Refusal(401, `${reason} Use Key, above, to enter one.`);
  }
}

/** @param {string} path @param {object} [body] */
export const json = async (path, body) => (await request(path, { body })).json();
