import type { ServerResponse } from 'node:http';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { ServerSettings } from '../../config/settings/server';
import { LogFeed, type Page } from '../conversation/log/log-feed';
import { Clock } from '../runtime/clock';
import { Metrics } from '../runtime/metrics';
import type { BrowserToken } from '../store/token-store';
import { type Feed, TokenFeeds } from './browser/token-feeds';
import type { LogQueryDto } from './conversations.dto';
import { EVENT_STREAM_HEADERS } from './event-stream';
import { Problem, RETRY_LATER_MS, mustBe } from './problem';
import { SlowReaders } from './slow-readers';
import { CURSOR } from './validation/fields';

const MAX_WAIT_S = 60;

/** Encodes a page once, however many readers share it. */
function encodedOnce(encode: (page: Page) => string): (page: Page) => Buffer {
  const encoded = new WeakMap<Page, Buffer>();
  return (page) => {
    let bytes = encoded.get(page);
    if (!bytes) encoded.set(page, (bytes = Buffer.from(encode(page))));
    return bytes;
  };
}

const asJson = encodedOnce((page) => JSON.stringify(page));
const asFrames = encodedOnce(
  ({ events }) =>
    events.map((event) => `id: ${event.cursor}\ndata: ${JSON.stringify(event)}\n\n`).join('') ||
    ': heartbeat\n\n',
);

/** Serves a log over HTTP: as a page, a long poll or server-sent events. */
@Injectable()
export class LogReader implements OnModuleDestroy {
  /** Streams and long polls. */
  private readonly open = new Set<AbortController>();
  private readonly slow: SlowReaders;

  constructor(
    private readonly feed: LogFeed,
    private readonly tokenFeeds: TokenFeeds,
    private readonly settings: ServerSettings,
    clock: Clock,
    metrics: Metrics,
  ) {
    this.slow = new SlowReaders(clock);
    metrics.gauge('readers', 'Event streams and long polls that are open.', () => this.open.size);
  }

  /** @param id null for every conversation. */
  async serve(
    id: string | null,
    { after, wait }: LogQueryDto,
    response: ServerResponse,
    token?: BrowserToken,
  ): Promise<void> {
    const { req: request } = response;
    const streams = request.method === 'GET' && request.headers.accept?.includes('text/event-stream');
    // A browser that reconnects sends the old URL with a newer header.
    const resumed = (streams && request.headers['last-event-id']) || after;
    if (!CURSOR.valid(resumed)) throw mustBe('Last-Event-ID', CURSOR.allowed);

    const feed = token ? this.tokenFeeds.of(token) : this.feed;
    const cursor = Number(resumed);
    if (streams)
      return this.asReader(response, token, (signal) => this.stream(feed, id, cursor, response, signal));
    const waitMs = Math.min(Number(wait), MAX_WAIT_S) * 1000;
    const page =
      waitMs > 0
        ? await this.asReader(response, token, (signal) => feed.next(id, cursor, waitMs, signal))
        : await feed.page(id, cursor);
    this.send(page, response);
  }

  onModuleDestroy(): void {
    for (const reader of this.open) reader.abort();
  }

  /** Counts `read` against MAX_READERS. Its signal aborts when the client leaves, its token ends or the server stops. */
  async asReader<T>(
    response: ServerResponse,
    token: BrowserToken | undefined,
    read: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const { maxReaders } = this.settings;
    if (this.open.size >= maxReaders) {
      const detail = `The server already has ${maxReaders} event streams and long polls (MAX_READERS).`;
      throw new Problem(503, detail, {}, RETRY_LATER_MS);
    }
    const reader = new AbortController();
    const leave = (): void => reader.abort();
    const unwatch = token && this.tokenFeeds.watch(token, leave);
    this.open.add(reader);
    // Listen on the socket: a response that is pipelined behind another gets no `close` event.
    const { socket } = response.req;
    socket.setMaxListeners(0).once('close', leave);
    if (response.destroyed || socket.destroyed) leave();
    try {
      return await read(reader.signal);
    } finally {
      unwatch?.();
      socket.off('close', leave);
      this.open.delete(reader);
    }
  }

  private send(page: Page, response: ServerResponse): void {
    const body = asJson(page);
    response.writeHead(200, {
      'content-type': 'application/json; charset=utf-8',
      'content-length': body.length,
      'cache-control': 'no-store',
    });
    response.end(body);
    void this.slow.watch(response, body);
  }

  /** Nest's `@Sse()` would make up ids for heartbeats, and buffer without bound. This holds one page at most. */
  private async stream(
    feed: Feed,
    id: string | null,
    after: number,
    response: ServerResponse,
    signal: AbortSignal,
  ): Promise<void> {
    response.writeHead(200, EVENT_STREAM_HEADERS);
    response.write(': open\n\n');
    await feed.follow(id, after, signal, (page) => {
      const frames = asFrames(page);
      // Uncorking sends it now, which shows whether the socket took all of it.
      response.cork();
      response.write(frames);
      response.uncork();
      return this.slow.watch(response, frames);
    });
    response.end();
  }
}
