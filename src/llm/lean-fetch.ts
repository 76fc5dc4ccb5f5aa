import { AsyncResource } from 'node:async_hooks';
import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { Readable, finished } from 'node:stream';
import { fetchWithProxy, proxyFor } from '../runtime/proxy';

const MAX_TEXT_CHARS = 1_048_576;
const MAX_ERROR_CHARS = 65_536;

/**
 * As much of `fetch` as the SDK uses for a streamed POST, on `node:http`. The real one takes more CPU and memory for
 * each call than all the rest of a turn, mostly in web streams, and puts no bound on a response's size.
 * Read the response with `text()` or `readBody`.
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
    return toResponse(
      response.status,
      Object.fromEntries(response.headers),
      response.body ? Readable.fromWeb(response.body) : Readable.from([]),
    );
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
        // llama.cpp closes connections that it said it would keep alive, so retry at once on a new one.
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

function toResponse(status: number, headers: NodeJS.Dict<string | string[]>, body: Readable): Response {
  const retryHeaders = ['retry-after', 'retry-after-ms'].map((name) => [name, String(headers[name] ?? '')]);
  const ok = status >= 200 && status < 300;
  return {
    status,
    ok,
    headers: new Headers(retryHeaders),
    body: body as unknown,
    async text() {
      const pieces: string[] = [];
      await readBody(this, ok ? MAX_TEXT_CHARS : MAX_ERROR_CHARS, (text) => void pieces.push(text));
      return pieces.join('');
    },
  } as Response;
}

/**
 * Hands on the text of a response of `leanFetch` as it comes, with no promise for each piece. It hangs up when
 * `onText` says so or throws, and past the bound, which the caller sees as a response that broke off.
 */
export function readBody(
  response: Response,
  maxChars: number,
  onText: (text: string) => 'hang_up' | undefined,
): Promise<void> {
  const body = response.body as unknown as Readable;
  let chars = 0;
  return new Promise((resolve, reject: (error: Error) => void) => {
    const read = (text: string): void => {
      if (body.destroyed) return;
      chars += text.length;
      try {
        if (onText(text) !== 'hang_up' && chars <= maxChars) return;
        resolve();
      } catch (error) {
        reject(error as Error);
      }
      body.destroy();
    };
    // A kept-alive socket was opened by another turn, whose lane and fault boundary must not be used.
    const caller = new AsyncResource('ModelResponse');
    body.setEncoding('utf8').on('data', (text: string) => caller.runInAsyncScope(read, null, text));
    finished(body, (cause) => (cause ? reject(new Error('The connection broke', { cause })) : resolve()));
  });
}
