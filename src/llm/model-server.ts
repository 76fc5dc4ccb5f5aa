import type { ModelSettings } from '../../config/settings/model';
import { abortWith } from '../runtime/abort-with';
import type { Clock } from '../runtime/clock';
import { CallQueue, MAX_QUEUE_WAIT_MS } from './call-queue';
import type { ChatRequest } from './chat-model';
import { type Failure, failureOf, unreachable } from './failure';
import type { SdkClient } from './sdk-client';
import type { ServedModel } from './served-model';
import { StreamDeadline } from './stream-deadline';
import type { Reply, StreamedReply } from './streamed-reply';
import { textsOf } from './tokens';
import type { WireRequest } from './wire-request';

export const ABORTED = { kind: 'aborted' } as const;
export type Outcome = Reply | Failure | typeof ABORTED;

const QUEUE_FAILURES = {
  full: unreachable('Too many calls are waiting for the model. Raise MODEL_MAX_CONCURRENCY.'),
  timed_out: unreachable(
    `The call waited ${MAX_QUEUE_WAIT_MS} ms for its turn. Raise MODEL_MAX_CONCURRENCY.`,
  ),
};
const STILL_PAUSED = unreachable(
  'The model server has asked for a pause that is longer than the turn has left.',
);
/** Our own finish reason, for a plan that we cut off because it wrote too much text before any call. */
const RAMBLED = 'rambled';
/** The time that a call outside any turn has for waiting out a pause. */
const NO_TURN_TIME_LEFT_MS = 60_000;

/** Sends one attempt: after any rate-limit pause, through the concurrency queue, and within the stream's deadlines. */
export class ModelServer {
  private queue: CallQueue | undefined;
  private running = 0;

  constructor(
    { maxConcurrency }: ModelSettings,
    private readonly clock: Clock,
    private readonly client: SdkClient,
  ) {
    this.queue = maxConcurrency === undefined ? undefined : new CallQueue(maxConcurrency, clock);
  }

  /** Calls that have yet to get a place. */
  get waiting(): number {
    return this.queue?.depth ?? 0;
  }

  async send(
    wire: WireRequest,
    request: ChatRequest,
    reply: StreamedReply,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const { model } = wire;
    // Goes round again only if the server has asked for a new pause while this call stood in the queue.
    for (;;) {
      const timeLeftMs = request.turn?.timeLeftMs() ?? NO_TURN_TIME_LEFT_MS;
      if (model.backOff.paused && !(await model.backOff.wait(timeLeftMs, signal))) return STILL_PAUSED;
      const { queue } = this;
      const admission = queue
        ? await queue.enter(request.purpose, signal, !!request.turn).finally(request.turn?.queued?.())
        : 'admitted';
      if (admission === 'aborted') return ABORTED;
      if (admission !== 'admitted') return QUEUE_FAILURES[admission];

      // A reflection never delays a reply: it is aborted when one is waiting.
      const call = new AbortController();
      const unlink = abortWith(call, signal);
      if (request.purpose === 'reflection') queue?.preemptible.add(call);
      this.running++;
      try {
        if (call.signal.aborted) return ABORTED;
        if (model.backOff.paused) continue;
        request.onUsage?.({ calls: 1 });
        const outcome = await this.stream(wire, reply, call.signal);
        if (reply.usage) request.onUsage?.(reply.usage);
        if (outcome.kind === 'failed') this.slowDown(model, outcome);
        else if (outcome.kind === 'completed') model.backOff.succeeded();
        return outcome;
      } finally {
        this.running--;
        unlink();
        queue?.preemptible.delete(call);
        queue?.leave();
      }
    }
  }

  /** A stream can end without an error on an abort or an early close, so both are checked. */
  private async stream(wire: WireRequest, reply: StreamedReply, signal: AbortSignal): Promise<Outcome> {
    const { model, body } = wire;
    const connection = new AbortController();
    const holdsCalls = !wire.tools ? 'no' : model.isOllama ? 'yes' : 'maybe';
    const deadline = new StreamDeadline(model.settings, this.clock, holdsCalls, () => connection.abort());
    const unlink = abortWith(connection, signal);
    let failure: Failure | undefined;
    let ending: Promise<void> | undefined;
    const endRamble = (): void => {
      if (!reply.rambles || reply.finishReason || model.startsThinking || wire.holdsCall(reply.text)) return;
      reply.finishReason = RAMBLED;
      connection.abort();
    };
    try {
      await this.client.streamChat(body, connection.signal, (chunk) => {
        if (connection.signal.aborted) return false;
        failure = reply.read(chunk);
        deadline.follow(reply);
        if (reply.rambles) ending ??= model.firstReply.then(endRamble);
        return !failure;
      });
    } catch (error) {
      if (signal.aborted) return ABORTED;
      failure = failureOf(error, {
        modelSetting: model.setting,
        texts: wire.prompt.messages.filter(({ role }) => role !== 'system').flatMap(textsOf),
        hadTools: !!wire.tools,
        now: this.clock.now(),
      });
    } finally {
      deadline.stop();
      unlink();
    }
    if (signal.aborted) return ABORTED;
    if (reply.finishReason === RAMBLED) return reply.end();
    // Once there is a finish reason, a connection that breaks or lingers has cost nothing.
    const whole = reply.finishReason !== '' && (deadline.missed ?? failure?.retryAfterMs) !== undefined;
    return whole ? reply.end() : (deadline.missed ?? failure ?? reply.end());
  }

  private slowDown(model: ServedModel, { fault, retryAfterMs = 0 }: Failure): void {
    if (fault === 'rate_limited' || retryAfterMs > 0) model.backOff.pause(retryAfterMs);
    const limit = Math.max(1, this.running - 1);
    if (fault !== 'crowded' || limit >= (this.queue?.limit ?? Infinity)) return;
    if (!this.queue)
      model.log.warn(
        { limit },
        "The server's calls share one context, so fewer run at once. Set MODEL_MAX_CONCURRENCY, or give it more",
      );
    this.queue ??= new CallQueue(limit, this.clock);
    this.queue.limit = limit;
  }
}
