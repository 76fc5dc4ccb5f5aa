import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LogFeed } from '../conversation/log-feed';
import { Clock, within } from '../runtime/clock';
import { Field, readFields, stringThat } from './fields';
import { invalid } from './problem';

const MAX_WAIT_S = 60;
const HEARTBEAT_MS = 15_000;
/** A reader that takes nothing for this long is closed. It can resume from its cursor. */
const SLOW_READER_MS = 30_000;

export const CURSOR = stringThat('a cursor: a whole number, 0 or more', (text) => /^\d{1,15}$/.test(text));

class LogQuery {
  @Field(CURSOR) after = '0';
  @Field(stringThat('a number of seconds, 0 or more', (text) => /^\d+(\.\d+)?$/.test(text)))
  wait = '0';
}

/** Serves a log over HTTP: as a page, a long poll or server-sent events. */
@Injectable()
export class LogReader implements OnModuleDestroy {
  private readonly open = new Set<AbortController>();

  constructor(
    private readonly feed: LogFeed,
    private readonly clock: Clock,
  ) {}

  /** @param id null for every conversation. */
  async serve(id: string | null, request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const { after, wait } = readFields(LogQuery, request.query, 'refuse');
    const streams = request.method === 'GET' && request.headers.accept?.includes('text/event-stream');
    // A browser that reconnects sends the old URL with a newer header.
    const resumed = (streams && request.headers['last-event-id']) || after;
    if (!CURSOR.valid(resumed))
      throw invalid({ field: 'Last-Event-ID', detail: `Last-Event-ID must be ${CURSOR.allowed}` });

    const reader = new AbortController();
    this.open.add(reader);
    reply.raw.once('close', () => reader.abort());
    try {
      if (streams) {
        await this.stream(id, Number(resumed), reply.hijack().raw, reader.signal);
        return;
      }
      const waitMs = Math.min(Number(wait), MAX_WAIT_S) * 1000;
      const page = await this.feed.next(id, Number(after), waitMs, reader.signal);
      void reply.header('cache-control', 'no-store').send(page);
    } finally {
      this.open.delete(reader);
    }
  }

  onModuleDestroy(): void {
    for (const reader of this.open) reader.abort();
  }

  /** Nest's `@Sse()` would make up ids for heartbeats, and buffer without bound. This holds one page at most. */
  private async stream(
    id: string | null,
    after: number,
    response: ServerResponse,
    signal: AbortSignal,
  ): Promise<void> {
    response.writeHead(200, {
      'content-type': 'text/event-stream; charset=utf-8',
      'cache-control': 'no-store, no-transform',
      'x-accel-buffering': 'no',
    });
    response.write(': open\n\n');
    for (let cursor = after; !signal.aborted;) {
      const page = await this.feed.next(id, cursor, HEARTBEAT_MS, signal);
      cursor = page.cursor;
      const frames = page.events.map((event) => `id: ${event.cursor}\ndata: ${JSON.stringify(event)}\n\n`);
      if (response.write(frames.join('') || ': heartbeat\n\n')) continue;
      const drained = once(response, 'drain', { signal }).catch(() => undefined);
      if (!(await within(this.clock, SLOW_READER_MS, drained))) return void response.destroy();
    }
    response.end();
  }
}
