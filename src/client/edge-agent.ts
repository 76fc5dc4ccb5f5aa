import { isEnglishCancel } from './cancel-words';
import { type EdgeReply, type Phase, readReply } from './edge-reply';
import { Endpoint } from './endpoint';
import { after, sleep } from './waiting';
import type { EdgeResponse } from './wire';

/** Well past the server's own deadline, at which it answers with a holding line. */
const DEFAULT_TIMEOUT_MS = 60_000;
const SHOW_TIMEOUT_MS = 30_000;
const MAX_OPEN_MESSAGES_PER_THREAD = 100;

export interface EdgeAgentOptions {
  readonly url: string;
  /** `EDGE_SECRET`, or a client key. */
  readonly key?: string;
  readonly agentId?: string;
  /** Shows one bubble. The thread's next bubble waits until it settles, for at most 30 s. */
  readonly show: (text: string, to: { readonly thread: string; readonly phase: Phase }) => unknown;
  /** Told of each phase. Entries hold no message text. */
  readonly log?: (entry: EdgeLogEntry) => void;
  /** Whether a text calls off its sender's unsent bursts. By default, a few whole-message English phrases. */
  readonly isCancel?: (text: string) => boolean;
  /** For the server's answer to a message, retries included. By default 60 s. */
  readonly timeoutMs?: number;
}

export interface EdgeMessage {
  readonly thread: string;
  readonly text: string;
  readonly sender?: string;
  readonly group?: boolean;
  /** When the messenger got it; by default now. The same message with the same time gets no second turn. */
  readonly at?: Date;
}

export type EdgeLogEntry = { readonly thread: string } & (
  | { readonly event: 'shown'; readonly phase: Phase }
  | { readonly event: 'show_failed'; readonly phase: Phase; readonly error: unknown }
  | { readonly event: 'burst_waiting'; readonly bubbles: number; readonly delayMs: number }
  | { readonly event: 'burst_dropped'; readonly bubbles: number }
  | { readonly event: 'silent' }
);

/** One message, from when it arrives until the last bubble of its reply. */
interface Exchange {
  readonly sender: string | undefined;
  /** The answer to a cancel reports what was already done, so no later cancel may drop it. */
  readonly isCancel: boolean;
  /** Ends the wait before its burst. */
  readonly skipDelay: AbortController;
  answered: boolean;
  cancelled: boolean;
}

interface Thread {
  readonly open: Set<Exchange>;
  lastReply: Promise<void>;
}

/** Runs beside a messenger: it posts what people write, and shows the replies in order, at a human pace. */
export class EdgeAgent {
  private readonly endpoint: Endpoint;
  private readonly options: Omit<EdgeAgentOptions, 'url' | 'key'>;
  private readonly threads = new Map<string, Thread>();

  constructor({ url, key, ...options }: EdgeAgentOptions) {
    this.endpoint = new Endpoint(url, key);
    this.options = options;
  }

  /**
   * Resolves once the reply has been shown or dropped. Call it for each message as it comes, without waiting
   * for the one before: a "stop" has to overtake the reply that it stops.
   * @throws TwospeedError if the server refused the message or never answered.
   */
  async receive({ thread, text, sender, group, at = new Date() }: EdgeMessage): Promise<void> {
    const { agentId, timeoutMs = DEFAULT_TIMEOUT_MS } = this.options;
    // The server ends a turn when it hands over the burst, so only this side can still see a cancel in "stop".
    const isCancel = (this.options.isCancel ?? isEnglishCancel)(text);
    if (isCancel) this.cancel(thread, sender);
    const body = {
      thread_id: thread,
      filtered_text: text,
      sender,
      is_group: group,
      original_timestamp: at.toISOString(),
    };
    const headers = agentId ? { 'x-edge-agent-id': agentId } : undefined;
    await this.exchange(thread, { sender, isCancel }, () =>
      this.endpoint.call({
        method: 'POST',
        path: '/edge/message',
        headers,
        body,
        timeoutMs,
        idempotent: true,
      }),
    );
  }

  /** Shows a response that you have fetched yourself. */
  deliver(thread: string, response: EdgeResponse, sender?: string): Promise<void> {
    return this.exchange(thread, { sender, isCancel: false }, () => Promise.resolve(response));
  }

  /**
   * Drops the unsent bursts of everything that this sender, or anyone, has written in the thread so far, also
   * where the response is still on its way. It tells the server nothing.
   */
  cancel(thread: string, sender?: string): void {
    for (const exchange of this.threads.get(thread)?.open ?? []) {
      if (exchange.isCancel || (sender !== undefined && sender !== (exchange.sender ?? sender))) continue;
      exchange.cancelled = true;
      exchange.skipDelay.abort();
    }
  }

  private async exchange(
    id: string,
    message: Pick<Exchange, 'sender' | 'isCancel'>,
    ask: () => Promise<EdgeResponse>,
  ): Promise<void> {
    const thread = this.threads.get(id) ?? { open: new Set(), lastReply: Promise.resolve() };
    // Cancels have a limit of their own, so that a full thread can still be stopped.
    const alike = [...thread.open].filter(({ isCancel }) => isCancel === message.isCancel);
    if (alike.length >= MAX_OPEN_MESSAGES_PER_THREAD) {
      throw new RangeError(`${MAX_OPEN_MESSAGES_PER_THREAD} messages of this thread are already waiting.`);
    }
    const exchange = { ...message, skipDelay: new AbortController(), answered: false, cancelled: false };
    this.threads.set(id, thread);
    thread.open.add(exchange);
    try {
      const reply = readReply(await ask());
      if (reply.atOnce.length === 0) {
        this.log({ thread: id, event: 'silent' });
        return;
      }
      // Send earlier bursts now, so that the new reply stays in order without waiting for their delays.
      for (const earlier of thread.open) if (earlier.answered) earlier.skipDelay.abort();
      exchange.answered = true;
      thread.lastReply = thread.lastReply.then(() => this.play(id, reply, exchange));
      await thread.lastReply;
    } finally {
      thread.open.delete(exchange);
      if (thread.open.size === 0) this.threads.delete(id);
    }
  }

  /** Never rejects. */
  private async play(thread: string, reply: EdgeReply, exchange: Exchange): Promise<void> {
    const { phase, atOnce, burst, delayMs } = reply;
    for (const text of atOnce) await this.show(thread, phase, text);
    if (burst.length === 0) return;
    this.log({ thread, event: 'burst_waiting', bubbles: burst.length, delayMs });
    await sleep(delayMs, exchange.skipDelay.signal);
    for (const [index, text] of burst.entries()) {
      if (exchange.cancelled) {
        this.log({ thread, event: 'burst_dropped', bubbles: burst.length - index });
        return;
      }
      await this.show(thread, 'burst', text);
    }
  }

  /** A failure is not tried again: the bubble may have been shown all the same. */
  private async show(thread: string, phase: Phase, text: string): Promise<void> {
    let cancelTimer = (): void => undefined;
    const tooSlow = new Promise((_resolve, reject) => {
      cancelTimer = after(SHOW_TIMEOUT_MS, () => reject(new Error(`show took over ${SHOW_TIMEOUT_MS} ms`)));
    });
    try {
      await Promise.race([this.options.show(text, { thread, phase }), tooSlow]);
      this.log({ thread, event: 'shown', phase });
    } catch (error) {
      this.log({ thread, event: 'show_failed', phase, error });
    } finally {
      cancelTimer();
    }
  }

  private log(entry: EdgeLogEntry): void {
    try {
      this.options.log?.(entry);
    } catch {
      // A broken logger must not cost the person a bubble, and there is nowhere else to report it.
    }
  }
}
