import { type IncomingMessage, request } from 'node:http';

/** A request on a new connection of its own. The response is left unread. */
export function connectFor(url: string, options: { headers?: Record<string, string>; body?: object } = {}) {
  const { body, headers } = options;
  return new Promise<IncomingMessage>((resolve, reject) => {
    const method = body ? 'POST' : 'GET';
    const all = { ...(body && { 'content-type': 'application/json' }), ...headers };
    request(url, { method, headers: all, agent: false }, (response) =>
      resolve(response.on('error', () => null)),
    )
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

export const openStream = (url: string) => connectFor(url, { headers: { accept: 'text/event-stream' } });

/** Reads a stream until it has carried these words. @returns all that came. */
export async function readUntil(stream: IncomingMessage, words: string) {
  const chunks: string[] = [];
  for await (const chunk of stream.setEncoding('utf8')) {
    chunks.push(chunk as string);
    if (chunks.slice(-2).join('').includes(words)) return chunks.join('');
  }
  throw new Error(`The stream ended without "${words}"`);
}
