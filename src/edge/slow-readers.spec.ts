import { once } from 'node:events';
import { type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { connectFor } from '../../test/support/raw-http';
import { VirtualClock } from '../../test/support/virtual-clock';
import { SlowReaders } from './slow-readers';

/** More than the kernel's buffers take. */
const LARGE = Buffer.alloc(30 * 2 ** 20);

const server = createServer();
let clock: VirtualClock;
let slow: SlowReaders;

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close().closeAllConnections());
beforeEach(() => (slow = new SlowReaders((clock = new VirtualClock()))));

async function reader(method: 'write' | 'end', bytes = LARGE) {
  const arriving = connectFor(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const [, response] = (await once(server, 'request')) as [unknown, ServerResponse];
  response.cork();
  response[method](bytes);
  response.uncork();
  return { response, taken: slow.watch(response, bytes), client: await arriving };
}

it('has nothing to wait for when the socket takes a page whole', async () => {
  expect((await reader('write', Buffer.from('hello'))).taken).toBeUndefined();
});

it.each(['write', 'end'] as const)('closes a reader that leaves a %s untaken for 30 s', async (method) => {
  const { response, taken } = await reader(method);
  await clock.advance(29_999);
  expect(response.destroyed).toBe(false);
  await clock.advance(1);
  await taken;
  expect(response.destroyed).toBe(true);
});

it('keeps a reader that catches up in time', async () => {
  const { response, taken, client } = await reader('write');
  client.resume();
  await taken;
  await clock.advance(60_000);
  expect(response.destroyed).toBe(false);
});

it('closes the longest stalled when all of them together hold too much', async () => {
  const readers = [
    await reader('write'),
    await reader('write', Buffer.from(LARGE)),
    await reader('end', Buffer.from(LARGE)),
  ];
  expect(readers.map(({ response }) => response.destroyed)).toEqual([true, false, false]);
});

it('counts a page that they share once', async () => {
  const readers = [await reader('write'), await reader('write'), await reader('write')];
  expect(readers.map(({ response }) => response.destroyed)).toEqual([false, false, false]);
});
