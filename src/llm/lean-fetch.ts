import { type IncomingMessage, request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';

const MAX_RESPONSE_BYTES = 64 * 1_048_576;
const MAX_ERROR_BYTES = 65_536;

/**
 * As much of `fetch` as the SDK uses for a streamed POST, on `node:http`. The real one takes more CPU and memory for
 * each call than all the rest of a turn, mostly in web streams, and puts no bound on a response's size.
 */
export function leanFetch(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const { method, body, signal } = init;
  const target = new URL(url instanceof Request ? url.url : url);
  const headers = Object.fromEntries(init.headers as Headers);
  return new Promise((resolve, reject) => {
    const request = (target.protocol === 'https:' ? httpsRequest : httpRequest)(target, { method, headers });
    signal?.addEventListener('abort', () => request.destroy(), { once: true });
    request.on('error', (cause) => reject(new Error('The request failed', { cause })));
    request.on('response', (incoming) => resolve(toResponse(incoming)));
    request.end(body);
  });
}

function toResponse(incoming: IncomingMessage): Response {
  const { statusCode: status = 0, headers } = incoming;
  const retryHeaders = ['retry-after', 'retry-after-ms'].map((name) => [name, String(headers[name] ?? '')]);
  return {
    status,
    ok: status >= 200 && status < 300,
    headers: new Headers(retryHeaders),
    body: { [Symbol.asyncIterator]: () => read(incoming, MAX_RESPONSE_BYTES) },
    async text() {
      const chunks: Buffer[] = [];
      for await (const chunk of read(incoming, MAX_ERROR_BYTES)) chunks.push(chunk);
      return Buffer.concat(chunks).toString();
    },
  } as Response;
}

/** Past the bound it hangs up, which the caller sees as a response that broke off. */
async function* read(incoming: IncomingMessage, maxBytes: number): AsyncGenerator<Buffer> {
  let bytes = 0;
  try {
    for await (const chunk of incoming as AsyncIterable<Buffer>) {
      yield chunk;
      bytes += chunk.length;
      if (bytes > maxBytes) return;
    }
  } catch (cause) {
    throw new Error('The connection broke', { cause });
  }
}
