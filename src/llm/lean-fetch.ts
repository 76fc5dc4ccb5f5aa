import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { fetchWithProxy, proxyFor } from '../runtime/proxy';

const MAX_STREAM_BYTES = 64 * 1_048_576;
/** Room for the longest reply in one event, with every character escaped. */
const MAX_EVENT_BYTES = 2 * 1_048_576;
const MAX_TEXT_BYTES = 1_048_576;
const MAX_ERROR_BYTES = 65_536;

/** The same that the SDK looks for. */
const EVENT_END = /\n\n|\r\r|\r\n\r\n/g;
const LONGEST_EVENT_END = 4;

type Body = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Its message is our own, and safe to log. Another try would get the same. */
export class EventTooLongError extends Error {
  override readonly name = 'EventTooLongError';

  constructor() {
    super(`The model server sent over ${MAX_EVENT_BYTES} bytes with no end of an event.`);
  }
}

/**
 * As much of `fetch` as the SDK uses for a streamed POST, on `node:http`. The real one takes more CPU and memory for
 * each call than all the rest of a turn, mostly in web streams, and puts no bound on a response's size.
 * `body` is a stream of server-sent events; any other response is read with `text()`.
 */
export async function leanFetch(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const { method, body, signal } = init;
  signal?.throwIfAborted();
  const target = new URL(url instanceof Request ? url.url : url);
  const headers = Object.fromEntries(
    init.headers instanceof Headers ? init.headers : new Headers(init.headers),
  );
  if (proxyFor(target)) {
    const response = await fetchWithProxy(target, { method, headers, body, signal, redirect: 'manual' });
    return toResponse(response.status, Object.fromEntries(response.headers), response.body ?? []);
  }
  const send = (agent?: false): Promise<Response> =>
    new Promise((resolve, reject) => {
      const request = (target.protocol === 'https:' ? httpsRequest : httpRequest)(target, {
        method,
        headers,
        agent,
      });
      let answered = false;
      signal?.addEventListener('abort', () => request.destroy(), { once: true });
      request.on('error', (cause) => {
        // llama.cpp closes a connection that it has said it will keep. That is no reason to wait.
        if (request.reusedSocket && !answered && !signal?.aborted) resolve(send(false));
        else reject(new Error('The request failed', { cause }));
      });
      request.on('response', (incoming) => {
        answered = true;
        resolve(toResponse(incoming.statusCode ?? 0, incoming.headers, incoming));
      });
      request.end(body);
    });
  return send();
}

function toResponse(status: number, headers: NodeJS.Dict<string | string[]>, body: Body): Response {
  const retryHeaders = ['retry-after', 'retry-after-ms'].map((name) => [name, String(headers[name] ?? '')]);
  const ok = status >= 200 && status < 300;
  return {
    status,
    ok,
    headers: new Headers(retryHeaders),
    body: { [Symbol.asyncIterator]: () => wholeEvents(read(body, MAX_STREAM_BYTES)) },
    async text() {
      const chunks: Buffer[] = [];
      for await (const chunk of read(body, ok ? MAX_TEXT_BYTES : MAX_ERROR_BYTES)) chunks.push(chunk);
      return Buffer.concat(chunks).toString();
    },
  } as Response;
}

/** Past the bound it hangs up, which the caller sees as a response that broke off. */
async function* read(body: Body, maxBytes: number): AsyncGenerator<Buffer> {
  let bytes = 0;
  try {
    for await (const chunk of body) {
      yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
      bytes += chunk.length;
      if (bytes > maxBytes) return;
    }
  } catch (cause) {
    throw new Error('The connection broke', { cause });
  }
}

/**
 * One whole event at a time. The SDK copies and searches all that it holds for each chunk and each event, so a part
 * of an event, or many at once, would take it quadratic time. Latin-1 is one character for each byte.
 */
async function* wholeEvents(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let searched = '';
  let tail = '';
  for await (const chunk of chunks) {
    const text = tail + chunk.toString('latin1');
    let start = 0;
    for (const { 0: ending, index } of text.matchAll(EVENT_END)) {
      const event = searched + text.slice(start, index + ending.length);
      if (event.length > MAX_EVENT_BYTES) throw new EventTooLongError();
      if (event !== ending) yield Buffer.from(event, 'latin1');
      searched = '';
      start = index + ending.length;
    }
    const tailStart = Math.max(start, text.length - LONGEST_EVENT_END + 1);
    searched += text.slice(start, tailStart);
    tail = text.slice(tailStart);
    if (searched.length > MAX_EVENT_BYTES) throw new EventTooLongError();
  }
  yield Buffer.from(searched + tail, 'latin1');
}
