/** @import { LoggedEvent } from '../../conversation/log/log-events' */
/** @import { Trace } from '../trace' */
import { conversationPath, isFinal, json, reasonOf, request } from './api.js';
import { createParser } from './eventsource-parser.js';

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 5000;
/** Three of the server's heartbeats. */
const MAX_SILENCE_MS = 45_000;
const TRACE_EVERY_MS = 200;
const CHECK_EVERY_MS = 2000;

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

/**
 * A stream does not say that its log was erased, or that the server has a new database. So this asks whether an
 * event that the page has shown is still there.
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {LoggedEvent} first
 * @param {() => LoggedEvent} latest
 * @returns {Promise<boolean>} true once one has gone.
 */
export async function untilGone(id, signal, first, latest) {
  for (let known = first; ;) {
    await sleep(CHECK_EVERY_MS);
    if (signal.aborted) return false;
    if (document.hidden) continue;
    try {
      const next = latest();
      /** @type {{ events: LoggedEvent[] }} */
      const { events } = await json(`${conversationPath(id)}/events?after=${known.cursor - 1}`);
      if (events[0]?.cursor !== known.cursor || events[0].at !== known.at) return !signal.aborted;
      known = next;
    } catch (error) {
      if (isFinal(error)) return false;
    }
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

/**
 * Polls a conversation's trace whenever `wanted` says so and the page is in view.
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {() => boolean} wanted
 * @param {(page: Trace) => void} onPage
 * @returns {Promise<'refused' | 'aborted'>}
 */
export async function followTrace(id, signal, wanted, onPage) {
  let [cursor, more] = ['0.0', true];
  while (!signal.aborted) {
    try {
      if (more || (!document.hidden && wanted())) {
        more = true;
        /** @type {Trace} */
        const page = await json(`${conversationPath(id)}/trace?after=${cursor}`);
        ({ cursor, more } = page);
        if (!signal.aborted) onPage(page);
      }
      if (!more) await sleep(TRACE_EVERY_MS);
    } catch (error) {
      if (isFinal(error) && !signal.aborted) return 'refused';
      await sleep(MAX_RETRY_MS);
    }
  }
  return 'aborted';
}
