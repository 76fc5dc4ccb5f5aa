/**
 * In virtual time the latency cut holds by construction, since code takes no time. `--wall-clock` measures it over
 * loopback instead, on the first 200 interrupted tasks. `split` is the whole application, which logs at debug
 * level and commits to a file before it answers. The client shares the server's process, so its time is included.
 * The exit code follows the latency condition alone.
 */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { ChatModel } from '../../../src/llm/chat-model';
import { SystemClock, sleep } from '../../../src/runtime/clock';
import { TestServer } from '../../support/test-server';
import { startBaseline } from './baseline';
import type { DesignName } from './design';
import { percentiles } from './measure';
import { conversationOf, inboundEventOf } from './split';
import { type Task, type TraceEvent, isInterruption } from './traces';
import { World } from './world';

const TASK_GAP_MS = 100;
const REQUEST_TIMEOUT_MS = 60_000;

interface Endpoint {
  request(task: Task, event: TraceEvent): { url: string; body: object };
  close(): Promise<unknown>;
}

/** Plays the tasks side by side in real time, and times each interruption from its POST to the whole response. */
export async function wallClockLatency(design: DesignName, tasks: readonly Task[]) {
  const clock = new SystemClock();
  const world = new World(clock, tasks);
  const endpoint = await (design === 'split' ? serveSplit(world) : serveBaseline(design, world));
  const samples: number[] = [];

  async function send(task: Task, event: TraceEvent) {
    const { url, body } = endpoint.request(task, event);
    const sentAt = performance.now();
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    const text = await response.text();
    if (response.status !== 202) throw new Error(`Task ${task.number} got ${response.status}: ${text}`);
    if (isInterruption(event)) samples.push(performance.now() - sentAt);
  }

  try {
    await Promise.all(
      tasks.map(async (task, index) => {
        await sleep(clock, index * TASK_GAP_MS);
        // Only the request and its interruption are sent: requests in flight together can overtake each other.
        await send(task, task.events[0]!);
        const interruption = task.events.find(isInterruption)!;
        await sleep(clock, interruption.at);
        await send(task, interruption);
      }),
    );
  } finally {
    await endpoint.close();
  }
  return percentiles(samples);
}

/** The whole application on a database file. Only the model's client is replaced. */
async function serveSplit({ model, skills }: World): Promise<Endpoint> {
  const server = await TestServer.start({ skills });
  server.app.get(ChatModel).complete = (request, signal) => model.complete(request, signal);
  return {
    request: (task, event) => ({
      url: `${server.url}/v1/conversations/${conversationOf(task)}/events`,
      body: inboundEventOf(event),
    }),
    close: () => server.close(),
  };
}

/** Bare `node:http`, with no validation and no store to slow it down. */
async function serveBaseline(style: Exclude<DesignName, 'split'>, world: World): Promise<Endpoint> {
  const design = startBaseline(style, world);
  const server = createServer({ noDelay: true }, (request, response) => {
    void json(request).then(async (body) => {
      const { number, event } = body as { number: number; event: TraceEvent };
      const { receipt } = await design.post({ number }, event);
      response.writeHead(202).end(JSON.stringify(receipt));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return {
    request: ({ number }, event) => ({ url, body: { number, event } }),
    close: () => once(server.close(), 'close'),
  };
}
