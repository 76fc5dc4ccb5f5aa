import { once } from 'node:events';
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import { type AddressInfo, createServer as createTcpServer } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ChatCompletionChunk } from 'openai/resources/chat/completions';
import { ModelSettings } from '../../config/settings/model';
import { split } from '../../test/support/chunks';
import { startHttpProxy } from '../../test/support/http-proxy';
import { leanFetch } from './lean-fetch';
import { EventTooLongError } from './read-chunks';
import { SdkClient } from './sdk-client';

const event = (content: string, end = '\n\n') =>
  `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}${end}`;

const requests: IncomingMessage[] = [];
let respond: (response: ServerResponse) => unknown;
const server = createServer((request, response) => {
  requests.push(request.resume());
  respond(response);
});
let port: number;
let proxy: Awaited<ReturnType<typeof startHttpProxy>>;

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  port = (server.address() as AddressInfo).port;
});
beforeEach(async () => {
  requests.length = 0;
  respond = (response) => response.end(event('hi'));
  proxy = await startHttpProxy();
  jest.replaceProperty(process, 'env', {});
});
afterEach(async () => {
  jest.restoreAllMocks();
  await proxy.close();
});
afterAll(() => {
  server.close().closeAllConnections();
});

function open(
  baseUrl: string,
  apiKey = 'key',
  onText: (text: string) => unknown,
  { signal } = new AbortController(),
) {
  const client = new SdkClient(Object.assign(new ModelSettings(), { baseUrl, apiKey }));
  return client.streamChat({ model: 'm', messages: [], stream: true }, signal, (chunk) => {
    onText((chunk as ChatCompletionChunk).choices[0]?.delta.content ?? '');
    return true;
  });
}

async function ask(baseUrl = `http://127.0.0.1:${port}/v1`, apiKey?: string) {
  let text = '';
  await open(baseUrl, apiKey, (piece) => (text += piece));
  return text;
}

describe('the base URL', () => {
  it.each(['', '/', '/chat/completions'])(
    "keeps Azure's query after %j, and sends its key header",
    async (end) => {
      await ask(`http://127.0.0.1:${port}/openai/deployments/d${end}?api-version=2024-10-21&x=a%2Fb`);
      expect(requests[0]).toMatchObject({
        url: '/openai/deployments/d/chat/completions?api-version=2024-10-21&x=a%2Fb',
        headers: { 'api-key': 'key', authorization: 'Bearer key' },
      });
    },
  );

  it('sends only a bearer to other servers, and for an Entra ID token', async () => {
    await ask();
    await ask(`http://127.0.0.1:${port}/v1?api-version=1`, 'eyJa.b.c');
    expect(requests[0]?.url).toBe('/v1/chat/completions');
    expect(requests.map(({ headers }) => [headers.authorization, headers['api-key']])).toEqual([
      ['Bearer key', undefined],
      ['Bearer eyJa.b.c', undefined],
    ]);
  });
});

describe('a stream', () => {
  it.each(['\n\n', '\r\r', '\r\n\r\n'])(
    'is read a byte at a time, with events that end in %j',
    async (end) => {
      const bytes = Buffer.from(event('é😀', end) + end + event('!', end)).toString('latin1');
      respond = async (response) => {
        for (const byte of split(bytes, [1])) await nextTurn(response.write(byte, 'latin1'));
        response.end();
      };
      expect(await ask()).toBe('é😀!');
    },
  );

  it('may be longer than any one event may', async () => {
    respond = (response) => response.end(event('x'.repeat(1_000_000)).repeat(3));
    expect(await ask()).toHaveLength(3_000_000);
  });

  it.each([
    ['no newline', 'xxxxxxxx'],
    ['no blank line', 'data: xx\n'],
  ])('fails and hangs up on megabytes with %s', async (_, unit) => {
    let closed: Promise<unknown> | undefined;
    respond = (response) => {
      closed = once(response, 'close');
      response.write(unit.repeat(1_048_576));
    };
    await expect(ask()).rejects.toBeInstanceOf(EventTooLongError);
    await closed;
  });
});

describe('a proxy', () => {
  const because = (code: string) => ({ cause: { cause: { code } } });

  it('forwards plain HTTP, with its login, but is not used for loopback', async () => {
    process.env.http_proxy = proxy.url.replace('//', '//ana:p%40ss@');
    expect([await ask(`http://model.test:${port}/v1`), await ask()]).toEqual(['hi', 'hi']);
    const target = `http://model.test:${port}/v1/chat/completions`;
    expect(proxy.seen).toEqual([{ method: 'POST', target, login: `Basic ${btoa('ana:p@ss')}` }]);
  });

  it('passes on text as it comes, and an abort', async () => {
    process.env.HTTP_PROXY = proxy.url;
    let closed: Promise<unknown> | undefined;
    respond = (response) => {
      closed = once(response, 'close');
      response.write(event('first'));
    };
    const abort = new AbortController();
    const onText = jest.fn(() => abort.abort());
    await expect(open(`http://model.test:${port}/v1`, 'key', onText, abort)).rejects.toThrow();
    expect(onText.mock.calls).toEqual([['first']]);
    await closed;
  });

  it('is asked for a tunnel to an HTTPS server, through which TLS starts', async () => {
    process.env.HTTPS_PROXY = proxy.url;
    let hello = '';
    const tls = createTcpServer((socket) =>
      socket.once('data', (bytes) => {
        hello = bytes.toString('latin1');
        socket.end();
      }),
    );
    await once(tls.listen(0, '127.0.0.1'), 'listening');
    const target = `model.test:${(tls.address() as AddressInfo).port}`;
    await expect(ask(`https://${target}/v1`)).rejects.toThrow();
    tls.close();
    expect(proxy.seen).toEqual([{ method: 'CONNECT', target }]);
    expect(hello.charCodeAt(0)).toBe(0x16);
    expect(hello).toContain('model.test');
  });

  it('is named when it refuses, is down, or is no HTTP proxy', async () => {
    const attempt = () => ask(`https://model.test:${port}/v1`);
    process.env.HTTPS_PROXY = proxy.url;
    proxy.tunnelStatus = 407;
    await expect(attempt()).rejects.toMatchObject(because('status 407, through the proxy in HTTPS_PROXY'));
    await proxy.close();
    await expect(attempt()).rejects.toMatchObject(because('ECONNREFUSED, through the proxy in HTTPS_PROXY'));
    process.env.HTTPS_PROXY = 'socks5://127.0.0.1:1';
    await expect(attempt()).rejects.toMatchObject(because('HTTPS_PROXY is not an http:// or https:// URL'));
  });

  it('carries a GET with no headers, as a direct connection does', async () => {
    process.env.HTTP_PROXY = proxy.url;
    respond = (response) => response.end('x'.repeat(200_000));
    for (const host of ['model.test', '127.0.0.1'])
      expect(await (await leanFetch(`http://${host}:${port}/props`)).text()).toHaveLength(200_000);
    expect(proxy.seen).toHaveLength(1);
  });
});
