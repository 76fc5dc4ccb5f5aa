/** @import { LoggedEvent } from '../../conversation/log/log-events' */
/** @import { Acknowledgement } from '../../conversation/inbound-event' */
/** @import { Trace, Verdict } from '../trace' */
/** @import { Entry, Turn } from './turns.js' */
import { Refusal, conversationPath, isFinal, json } from './api.js';
import { MAX_RETRY_MS, followLog, sleep } from './follow.js';
import { isOpen, turnsOf } from './turns.js';

const MAX_ENTRIES_KEPT = 3000;
const RESEND_AFTER_MS = 300;
const TRACE_EVERY_MS = 200;
const CHECK_EVERY_MS = 2000;

/**
 * @typedef {object} Watcher
 * @property {(events: LoggedEvent[]) => void} onEvents
 * @property {() => void} onChange
 * @property {(trouble: string) => void} onTrouble
 * @property {() => void} onGone what the page has shown was erased, or the server has another database.
 */

/** What the page knows of one conversation, kept up to date until `close`. */
export class Watch {
  /** @type {Turn[]} */
  turns = [];
  /** @type {Verdict[]} */
  verdicts = [];
  /** @type {Map<number, number>} How long this page waited for each receipt, by sequence. */
  roundTrips = new Map();
  /** False once the key has been refused the trace. */
  traced = true;
  /** @type {Set<string>} In order of their latest messages. */
  speakers = new Set();
  /** @type {string | null} */
  profile = null;

  /** @type {Entry[]} */
  #entries = [];
  #closing = new AbortController();
  #traceIsBehind = false;
  #serverAheadMs = 0;
  #watcher;
  /** @type {LoggedEvent | undefined} */
  #latest;
  /** @type {string | undefined} */
  #handledBy;

  /** @param {string} id @param {Watcher} watcher */
  constructor(id, watcher) {
    this.id = id;
    this.#watcher = watcher;
    void followLog(id, this.#closing.signal, (events) => this.#takeEvents(events), watcher.onTrouble);
    void this.#readState();
    void this.#followTrace();
  }

  get state() {
    return this.turns.findLast(({ state }) => isOpen(state))?.state ?? 'idle';
  }

  get withStaff() {
    return this.#handledBy === 'staff';
  }

  /** By the server's clock. */
  now() {
    return Date.now() + this.#serverAheadMs;
  }

  /** @param {{ id?: string, [field: string]: unknown }} event with an `id`, it is sent again if no answer comes. */
  async post(event) {
    const url = new URL(`${conversationPath(this.id)}/events`, location.href).href;
    // The browser's own timing of the request leaves out the time that this page spends drawing.
    performance.clearResourceTimings();
    /** @type {Acknowledgement} */
    const { receipt } = await json(url, event).catch(async (error) => {
      if (error instanceof Refusal || !event.id) throw error;
      await sleep(RESEND_AFTER_MS);
      return json(url, event);
    });
    // `PROFILE_SPLIT` may have given a new conversation a profile.
    if (receipt.sequence === 1) void this.#readState();
    if (typeof event.profile === 'string') this.profile = event.profile;
    const timing = performance.getEntriesByName(url).at(-1);
    if (timing instanceof PerformanceResourceTiming) {
      this.roundTrips.set(receipt.sequence, timing.responseStart - timing.requestStart);
    }
    this.roundTrips.delete(receipt.sequence - MAX_ENTRIES_KEPT);
    if (!this.#closing.signal.aborted) this.#watcher.onChange();
  }

  close() {
    this.#closing.abort();
  }

  /** The log does not name the profile, and its handover may have expired. The stream reports any failure. */
  async #readState() {
    const view = await json(conversationPath(this.id)).catch(() => undefined);
    if (!view || this.#closing.signal.aborted) return;
    this.profile = view.profile;
    this.#handledBy ??= view.handled_by;
    this.#watcher.onChange();
  }

  /** @param {LoggedEvent[]} events */
  #takeEvents(events) {
    const last = events.at(-1);
    if (last && !this.#latest) void this.#watchForErasure(last);
    this.#latest = last;
    for (const event of events) {
      if (event.type === 'handover') this.#handledBy = event.to;
      if (event.type !== 'message') continue;
      this.speakers.delete(event.speaker);
      this.speakers.add(event.speaker);
    }
    this.#traceIsBehind = true;
    this.#add(events);
    this.#watcher.onEvents(events);
    this.#watcher.onChange();
  }

  /**
   * A stream does not say that its log was erased, or that the server has a new database. So this asks whether an
   * event that the page has shown is still there.
   * @param {LoggedEvent} known
   */
  async #watchForErasure(known) {
    const { signal } = this.#closing;
    for (;;) {
      await sleep(CHECK_EVERY_MS);
      if (signal.aborted) return;
      if (document.hidden) continue;
      try {
        const next = this.#latest ?? known;
        /** @type {{ events: LoggedEvent[] }} */
        const { events } = await json(`${conversationPath(this.id)}/events?after=${known.cursor - 1}`);
        if (events[0]?.cursor !== known.cursor || events[0].at !== known.at) break;
        known = next;
      } catch (error) {
        if (isFinal(error)) return;
      }
    }
    if (!signal.aborted) this.#watcher.onGone();
  }

  /** Polls the trace whenever it is wanted and the page is in view. */
  async #followTrace() {
    const { signal } = this.#closing;
    let [cursor, more] = ['0.0', true];
    while (!signal.aborted) {
      try {
        if (more || (!document.hidden && this.#wantsTrace())) {
          more = true;
          /** @type {Trace} */
          const page = await json(`${conversationPath(this.id)}/trace?after=${cursor}`);
          ({ cursor, more } = page);
          if (!signal.aborted) this.#takeTrace(page);
        }
        if (!more) await sleep(TRACE_EVERY_MS);
      } catch (error) {
        if (isFinal(error) && !signal.aborted) {
          this.traced = false;
          return this.#watcher.onChange();
        }
        await sleep(MAX_RETRY_MS);
      }
    }
  }

  /** @param {Trace} page */
  #takeTrace({ steps, verdicts, now }) {
    this.#serverAheadMs = Date.parse(now) - Date.now();
    if (steps.length + verdicts.length === 0) return;
    this.verdicts = [...this.verdicts, ...verdicts].slice(-MAX_ENTRIES_KEPT);
    this.#add(steps);
    this.#watcher.onChange();
  }

  /** The log does not show work starting or ending, so the trace is polled, but not while a turn is only waiting. */
  #wantsTrace() {
    const steps = this.turns.at(-1)?.entries ?? [];
    const count = (/** @type {Entry['type']} */ wanted) => steps.filter(({ type }) => type === wanted).length;
    const thinking = this.state !== 'idle' && count('work_started') > count('work_finished');
    const wanted = this.#traceIsBehind || this.state === 'working' || thinking;
    this.#traceIsBehind = false;
    return wanted;
  }

  /** @param {readonly Entry[]} entries */
  #add(entries) {
    this.#entries = [...this.#entries, ...entries]
      .sort((a, b) => a.cursor - b.cursor)
      .slice(-MAX_ENTRIES_KEPT);
    this.turns = turnsOf(this.#entries);
  }
}
