import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { fetchWithProxy } from '../../runtime/proxy';
import type { Address } from './server-entry';

const MAX_MESSAGE_BYTES = 10_485_760;

export type Transport = StdioClientTransport | StreamableHTTPClientTransport;

export function createTransport(address: Address, onStderr: (text: string) => void): Transport {
  if (address.type === 'http') {
    const requestInit = { headers: address.headers };
    return new StreamableHTTPClientTransport(address.url, { requestInit, fetch: boundedFetch });
  }
  const { command, args, cwd } = address;
  const transport = new StdioClientTransport({
    command,
    args,
    cwd,
    // The SDK adds `PATH`, `HOME` and a few more of ours, none of them secret.
    env: { ...address.env },
    stderr: 'pipe',
    maxBufferSize: MAX_MESSAGE_BYTES,
  });
  transport.stderr?.on('data', (chunk: Buffer) => onStderr(chunk.toString()));
  return transport;
}

/** The SDK would read a response of any size into memory. */
async function boundedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetchWithProxy(url, init);
  if (!response.body) return response;
  let bytes = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      bytes += chunk.length;
      if (bytes > MAX_MESSAGE_BYTES) throw new Error(`The response is over ${MAX_MESSAGE_BYTES} bytes`);
      output.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(limit), response);
}
