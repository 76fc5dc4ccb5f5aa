/** Reads `/v1/events` on many connections, away from the process that posts. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, inParallel } from '../client';
import { serveParent } from '../serve-parent.cjs';

const OPENED_AT_ONCE = 10;

const heard: { events: number; cursor: number }[] = [];

const api = {
  async open(url: string, count: number) {
    const client = new Client(url);
    await inParallel(count, OPENED_AT_ONCE, () => {
      const reader = { events: 0, cursor: 0 };
      heard.push(reader);
      return client.stream(null, ({ cursor }) =>
        Object.assign(reader, { events: reader.events + 1, cursor }),
      );
    });
  },

  /** Waits until every reader has the event at that cursor. @returns the different numbers of events they got. */
  async reach(cursor: number) {
    while (heard.some((reader) => reader.cursor < cursor)) await sleep(1);
    return [...new Set(heard.map(({ events }) => events))];
  },
};

export type ReadersApi = typeof api;
serveParent(api);
