import { Injectable } from '@nestjs/common';
import type { ChatCompletionCreateParamsStreaming as Body } from 'openai/resources/chat/completions';
import { ModelSettings } from '../../config/settings/model';
import { Clock, sleep } from '../runtime/clock';
import { Log } from '../runtime/log';
import { WANTS_ALTERNATION, alternateRoles } from './alternate-roles';
import { CallQueue, MAX_QUEUE_WAIT_MS } from './call-queue';
import type { ChatModel, ChatRequest, ChatResult } from './chat-model';
import { type Failure, TOOLS_UNSUPPORTED, failureOf, unreachable } from './failure';
import { OptionalFields } from './optional-fields';
import { SdkClient } from './sdk-client';
import { StreamDeadline } from './stream-deadline';
import { type Reply, StreamedReply } from './streamed-reply';
import { WireRequest } from './wire-request';

/** Short, because a person is waiting and there is a fallback. */
const RETRY_DELAYS_MS = [200, 600];
const MAX_RETRY_AFTER_MS = 2000;
const MAX_LOGGED_CHARS = 2000;

const ABORTED = { kind: 'aborted' } as const;
const NOT_CONFIGURED = unreachable('No model is configured. Set OPENAI_API_KEY or OPENAI_BASE_URL.');
const QUEUE_FAILURES = {
  full: unreachable('Too many calls are waiting for the model. Raise MODEL_MAX_CONCURRENCY.'),
  timed_out: unreachable(
    `The call waited ${MAX_QUEUE_WAIT_MS} ms for its turn. Raise MODEL_MAX_CONCURRENCY.`,
  ),
};

/** A model by name, and what has been learnt about it. */
interface Target {
  readonly name: string;
  readonly setting: string;
  readonly fields: OptionalFields;
  takesTools: boolean;
  wantsAlternation: boolean;
}

/** Streams Chat Completions from any OpenAI-compatible server. It logs each failure, so callers need not. */
@Injectable()
export class OpenAiChatModel implements ChatModel {
  readonly configured: boolean;
  private readonly client: SdkClient;
  private readonly queue: CallQueue | undefined;
  private readonly main: Target;
  private readonly responder: Target;

  constructor(
    private readonly settings: ModelSettings,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    const { apiKey, baseUrl, maxConcurrency, name, responseName = name } = settings;
    this.configured = apiKey !== undefined || baseUrl !== undefined;
    this.client = new SdkClient(settings);
    this.queue = maxConcurrency === undefined ? undefined : new CallQueue(maxConcurrency, clock);
    this.main = this.target(name, 'MODEL_NAME');
    this.responder = responseName === name ? this.main : this.target(responseName, 'RESPONSE_MODEL_NAME');
  }

  /** Calls that have yet to get a place. */
  get waiting(): number {
    return this.queue?.depth ?? 0;
  }

  async complete(request: ChatRequest, signal: AbortSignal): Promise<ChatResult> {
    if (signal.aborted) return ABORTED;
    if (!this.configured) return NOT_CONFIGURED;
    const target = request.purpose === 'answer' ? this.responder : this.main;
    if (request.tools?.length && !target.takesTools) return TOOLS_UNSUPPORTED;

    const admission = this.queue ? await this.queue.enter(request.purpose, signal) : 'admitted';
    if (admission === 'aborted') return ABORTED;
    if (admission !== 'admitted') return this.report(QUEUE_FAILURES[admission], request, target);
    if (!this.queue) return this.persist(request, target, signal);

    // A reflection never delays a reply: it is aborted when one is waiting.
    const call = new AbortController();
    if (request.purpose === 'reflection') this.queue.yielding.add(call);
    const unlink = abortWith(call, signal);
    try {
      return await this.persist(request, target, call.signal);
    } finally {
      unlink();
      this.queue.yielding.delete(call);
      this.queue.leave();
    }
  }

  private target(name: string, setting: string): Target {
    return {
      name,
      setting,
      fields: new OptionalFields(this.settings),
      takesTools: true,
      wantsAlternation: false,
    };
  }

  /** Tries until it works. Each round uses up a retry or one of the few adaptations. */
  private async persist(request: ChatRequest, target: Target, signal: AbortSignal): Promise<ChatResult> {
    const wire = new WireRequest(request);
    const delaysMs = [...RETRY_DELAYS_MS];
    while (!signal.aborted) {
      const fields = target.fields.current;
      const { wantsAlternation } = target;
      const body: Body = {
        model: target.name,
        messages: wantsAlternation ? alternateRoles(wire.messages) : wire.messages,
        tools: wire.tools,
        stream: true,
        ...fields,
      };
      const reply = new StreamedReply(request);
      const outcome = await this.attempt(body, reply, target, signal);
      if (reply.usage) request.onUsage?.(reply.usage);
      if (outcome.kind === 'aborted') break;
      if (outcome.kind === 'completed')
        return { ...outcome, calls: outcome.calls.map((call) => wire.decode(call)) };

      if (!wantsAlternation && WANTS_ALTERNATION.test(outcome.said ?? '') && !reply.released) {
        target.wantsAlternation = true;
        continue;
      }
      // Another call may have adapted the fields while this one was under way.
      if (outcome.complaint && (target.fields.current !== fields || this.adapt(target, outcome))) continue;
      const delayMs = delaysMs.shift();
      if (outcome.retryAfterMs === undefined || delayMs === undefined || reply.released) {
        return this.report(outcome, request, target);
      }
      this.log.debug({ model: target.name, cause: outcome.cause }, 'Trying a model call again');
      await sleep(this.clock, Math.max(delayMs, Math.min(outcome.retryAfterMs, MAX_RETRY_AFTER_MS)), signal);
    }
    return ABORTED;
  }

  /** One request. The SDK ends its loop without an error on an abort or an early close, so both are checked. */
  private async attempt(
    body: Body,
    reply: StreamedReply,
    target: Target,
    signal: AbortSignal,
  ): Promise<Reply | Failure | typeof ABORTED> {
    const connection = new AbortController();
    const deadline = new StreamDeadline(this.settings, this.clock, () => connection.abort());
    const unlink = abortWith(connection, signal);
    let failure: Failure | undefined;
    try {
      for await (const chunk of await this.client.chat.completions.create(body, {
        signal: connection.signal,
      })) {
        if (connection.signal.aborted) break;
        failure = reply.read(chunk);
        if (failure) break;
        deadline.follow(reply);
      }
    } catch (error) {
      const asked = {
        modelSetting: target.setting,
        hadTools: body.tools !== undefined,
        now: this.clock.now(),
      };
      failure = failureOf(error, asked);
    } finally {
      deadline.stop();
      unlink();
    }
    if (signal.aborted) return ABORTED;
    // Once there is a finish reason, a connection that breaks or lingers has cost nothing.
    const whole = reply.finishReason !== '' && (deadline.missed ?? failure?.retryAfterMs) !== undefined;
    return whole ? reply.end() : (deadline.missed ?? failure ?? reply.end());
  }

  private adapt(target: Target, failure: Failure): boolean {
    const fields = target.fields.adapt(failure);
    if (fields.length === 0) return false;
    this.log.info({ model: target.name, fields }, 'Changed the fields that the model server refused');
    return true;
  }

  private report({ reason, cause, said }: Failure, { purpose }: ChatRequest, target: Target): ChatResult {
    const { apiKey } = this.settings;
    const known = reason === 'tools_unsupported' && !target.takesTools;
    if (reason === 'tools_unsupported') target.takesTools = false;
    if (!known) this.log.warn({ model: target.name, purpose, reason, cause }, 'A model call failed');
    if (said) {
      const redacted = apiKey ? said.replaceAll(apiKey, '[key]') : said;
      this.log.debug({ said: redacted.slice(0, MAX_LOGGED_CHARS) }, 'The model server said why');
    }
    return { kind: 'failed', reason, cause };
  }
}

/** @returns what undoes it. `AbortSignal.any` leaves a trace of every call on a signal that outlives them all. */
function abortWith(controller: AbortController, signal: AbortSignal): () => void {
  const abort = (): void => controller.abort();
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  return () => signal.removeEventListener('abort', abort);
}
