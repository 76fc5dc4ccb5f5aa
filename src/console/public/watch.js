/** @import { LoggedEvent } from '../../conversation/log/log-events' */
/** @import { Acknowledgement } from '../../conversation/inbound-event' */
/** @import { Trace, Verdict } from '../trace' */
/** @import { Entry, Turn } from './turns.js' */
import { conversationPath, json } from './api.js';
import { followLog, followTrace } from './follow.js';
import { isOpen, turnsOf } from './turns.js';

const MAX_ENTRIES_KEPT = 3000;

/**
 * @typedef {object} Watcher
 * @property {(events: LoggedEvent[]) => void} onEvents
 * @property {() => void} onChange
 * @property {(trouble: string) => void} onTrouble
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

  /** @type {Entry[]} */
  #entries = [];
  #closing = new AbortController();
  #traceIsBehind = false;
  #serverAheadMs = 0;
  #watcher;

  /** @param {string} id @param {Watcher} watcher */
  constructor(id, watcher) {
    this.id = id;
    this.#watcher = watcher;
    const { signal } = this.#closing;
    void followLog(id, signal, (events) => this.#takeEvents(events), watcher.onTrouble);
    void followTrace(
      id,
      signal,
      () => this.#wantsTrace(),
      (page) => this.#takeTrace(page),
    ).then((ending) => {
      if (ending !== 'refused') return;
      this.traced = false;
      watcher.onChange();
    });
  }

  get state() {
    return this.turns.findLast(({ state }) => isOpen(state))?.state ?? 'idle';
  }

  /** By the server's clock. */
  now() {
    return Date.now() + this.#serverAheadMs;
  }

  /** @param {object} event @returns {Promise<void>} */
  async post(event) {
    const url = new URL(`${conversationPath(this.id)}/events`, location.href).href;
    // The browser's own timing of the request leaves out the time that this page spends drawing.
    performance.clearResourceTimings();
    /** @type {Acknowledgement} */
    const { receipt } = await json(url, event);
    const timing = performance.getEntriesByName(url).at(-1);
    if (timing instanceof PerformanceResourceTiming) {
      this.roundTrips.set(receipt.sequence, timing.responseStart - timing.requestStart);
    }
    this.roundTrips.delete(receipt.sequence - MAX_ENTRIES_KEPT);
    this.#watcher.onChange();
  }

  close() {
    this.#closing.abort();
  }

  /** @param {LoggedEvent[]} events */
  #takeEvents(events) {
    this.#traceIsBehind = true;
    this.#add(events);
    this.#watcher.onEvents(events);
    this.#watcher.onChange();
  }

  /** @param {Trace} page */
  #takeTrace({ steps, verdicts, now }) {
    this.#serverAheadMs = Date.parse(now) - Date.now();
    if (steps.length + verdicts.length === 0) return;
    this.verdicts = [...this.verdicts, ...verdicts].slice(-MAX_ENTRIES_KEPT);
    this.#add(steps);
    this.#watcher.onChange();
  }

  /** Work starts and ends with no event to say so. A turn that is only waiting is left in peace. */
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
