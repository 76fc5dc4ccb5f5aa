/** @import { LoggedEvent } from '../../conversation/log/log-events' */
import { conversationPath, isFinal, reasonOf, request } from './api.js';
import { createParser } from './eventsource-parser.js';

const FIRST_RETRY_MS = 250;
export const MAX_RETRY_MS = 5000;
/** Three of the server's heartbeats. */
const MAX_SILENCE_MS = 45_000;

/** @param {number} delayMs */
export const sleep = (delayMs) => new Promise((resolve) => setTimeout(resolve, delayMs));

/**
 * Reads a conversation's log until `signal` aborts, and resumes from its cursor when the stream breaks.
 * A browser has few connections to one server, so a hidden tab gives up its own.
 * It uses fetch because EventSource cannot send a key, except in the URL.
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {(events: LoggedEvent[]) => void} onEvents
 * @param {(trouble: string) => void} onTrouble called with '' on each connection.
 */
export async function followLog(id, signal, onEvents, onTrouble) {
  let [cursor, retryMs] = [0, FIRST_RETRY_MS];
  while (!signal.aborted) {
    if (document.hidden) {
      await new Promise((resolve) =>
        document.addEventListener('visibilitychange', resolve, { once: true, signal }),
      );
      continue;
    }
    const hiding = new AbortController();
    const reading = AbortSignal.any([signal, hiding.signal]);
    document.addEventListener('visibilitychange', () => hiding.abort(), { signal: reading });
    try {
      const path = `${conversationPath(id)}/events?after=${cursor}`;
      const response = await request(path, { accept: 'text/event-stream', signal: reading });
      onTrouble('');
      retryMs = FIRST_RETRY_MS;
      for await (const events of batchesOf(response)) {
        if (signal.aborted) return;
        cursor = events.at(-1)?.cursor ?? cursor;
        onEvents(events);
      }
    } catch (error) {
      if (reading.aborted) continue;
      if (isFinal(error)) return onTrouble(reasonOf(error));
      onTrouble(`${reasonOf(error)} Trying again…`);
    } finally {
      hiding.abort();
    }
    await sleep(retryMs);
    retryMs = Math.min(2 * retryMs, MAX_RETRY_MS);
  }
}

/** @param {Response} response @returns {AsyncGenerator<LoggedEvent[]>} */
async function* batchesOf({ body }) {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  /** @type {LoggedEvent[]} */
  const events = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(JSON.parse(data)) });
  while (reader) {
    const watchdog = setTimeout(() => void reader.cancel(), MAX_SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    parser.feed(value);
    if (events.length > 0) yield events.splice(0);
  }
}
