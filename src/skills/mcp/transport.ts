import type { Sdk } from './sdk';
import type { Address } from './server-entry';

const MAX_MESSAGE_BYTES = 10_485_760;

export type Transport =
  | InstanceType<Sdk['stdio']['StdioClientTransport']>
  | InstanceType<Sdk['http']['StreamableHTTPClientTransport']>;

export function createTransport(sdk: Sdk, address: Address, onStderr: (text: string) => void): Transport {
  if (address.type === 'http') {
    const requestInit = { headers: address.headers };
    return new sdk.http.StreamableHTTPClientTransport(address.url, { requestInit, fetch: boundedFetch });
  }
  const { command, args, cwd } = address;
  const transport = new sdk.stdio.StdioClientTransport({
    command,
    args,
    cwd,
    env: { ...withheld(sdk), ...address.env },
    stderr: 'pipe',
    maxBufferSize: MAX_MESSAGE_BYTES,
  });
  transport.stderr?.on('data', (chunk: Buffer) => onStderr(chunk.toString()));
  return transport;
}

/**
 * The SDK hands a child some of our environment, and `undefined` takes a variable out again. `PATH` stays, or
 * `npx` could be neither found nor run. Programs on Windows do not start without the rest.
 */
function withheld({ stdio }: Sdk): object {
  if (process.platform === 'win32') return {};
  const names = stdio.DEFAULT_INHERITED_ENV_VARS.filter((name) => name !== 'PATH');
  return Object.fromEntries(names.map((name) => [name, undefined]));
}

/** The SDK would read a response of any size into memory. */
async function boundedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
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
