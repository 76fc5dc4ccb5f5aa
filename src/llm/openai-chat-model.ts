import type { ModelSettings } from '../../config/settings/model';
import { retryDelayMs } from '../runtime/back-off';
import { type Clock, sleep } from '../runtime/clock';
import type { Log } from '../runtime/log';
import { RecentMap } from '../runtime/recent-map';
import { MAX_PAUSE_MS } from './back-off';
import type { ChatModel, ChatRequest, ChatResult } from './chat-model';
import {
  CALL_AS_TEXT,
  type Failure,
  TOOLS_DROPPED,
  TOOLS_UNSUPPORTED,
  tooLong,
  unreachable,
} from './failure';
import { sizeOf } from './fit-prompt';
import { ABORTED, type ModelServer } from './model-server';
import { OLLAMA_FINGERPRINT } from './ollama';
import { Repairs } from './repairs';
import { ServedModel } from './served-model';
import { type Reply, StreamedReply } from './streamed-reply';
import type { ToolTrial } from './tool-catalogue';
import { tracedCall } from './traced-call';
import { WireRequest } from './wire-request';

/** Short, because a person is waiting and there is a fallback. */
const RETRY = { firstMs: 250, longestMs: 500 };
const RETRY_DELAYS_MS = [0, 1].map((attempt) => retryDelayMs(attempt, RETRY));
/** For one call: retries, repairs and pauses that the server asked for, all together. */
const MAX_ATTEMPTS = 16;
const MAX_PROBES = 48;
const PROBE_OUTPUT_TOKENS = 16;
const MAX_LOGGED_CHARS = 2000;
const MAX_WARNINGS_REMEMBERED = 1000;

const NOT_CONFIGURED = unreachable('No model is configured. Set OPENAI_API_KEY or OPENAI_BASE_URL.');

/** Streams Chat Completions from any OpenAI-compatible server. It logs each failure, so callers need not. */
export class OpenAiChatModel implements ChatModel {
  readonly configured: boolean;
  private readonly main: ServedModel;
  private readonly responder: ServedModel;
  private readonly warned = new RecentMap<string, true>(MAX_WARNINGS_REMEMBERED);

  constructor(
    private readonly settings: ModelSettings,
    private readonly clock: Clock,
    log: Log,
    private readonly server: ModelServer,
  ) {
    const { apiKey, baseUrl, name, responseName = name } = settings;
    this.configured = apiKey !== undefined || baseUrl !== undefined;
    this.main = new ServedModel(name, 'MODEL_NAME', settings, clock, log);
    this.responder =
      responseName === name
        ? this.main
        : new ServedModel(responseName, 'RESPONSE_MODEL_NAME', settings, clock, log);
  }

  modelFor(purpose: ChatRequest['purpose']): ServedModel {
    return purpose === 'answer' ? this.responder : this.main;
  }

  async complete(request: ChatRequest, signal: AbortSignal): Promise<ChatResult> {
    if (signal.aborted) return ABORTED;
    if (!this.configured) return NOT_CONFIGURED;
    const model = this.modelFor(request.purpose);
    if (request.tools?.length && !model.takesTools) return TOOLS_UNSUPPORTED;
    return tracedCall(model.name, request, (counted) => this.call(model, counted, signal));
  }

  private async call(model: ServedModel, request: ChatRequest, signal: AbortSignal): Promise<ChatResult> {
    const repairs = new Repairs(model, request, this.prober(model, request, signal));
    const delaysMs = [...RETRY_DELAYS_MS];
    let attempt = repairs.attempt();
    for (let attempts = 1; ; attempts++) {
      const reply = new StreamedReply(request, model.startsThinking);
      const sent = await this.server.send(attempt, request, reply, signal);
      if (sent.kind === 'aborted') return ABORTED;
      if (
        reply.fingerprint === OLLAMA_FINGERPRINT &&
        !(await unlessAborted(model.learnOllamaContext(), signal))
      )
        return ABORTED;
      if (sent.kind === 'completed') model.noteReasoning(reply.startedThinking, request.purpose === 'answer');
      else if (sent.contextTokens) model.context.learn(sent.contextTokens);
      const outcome = sent.kind === 'completed' ? checkReply(attempt, reply, sent) : sent;
      if (outcome.kind === 'completed') {
        repairs.worked(attempt, reply.usage?.input);
        return { kind: 'completed', text: outcome.text, calls: attempt.decode(outcome) };
      }

      this.logWords(model, outcome);
      const mendable = outcome.retryAfterMs !== undefined || outcome.fault || outcome.complaint !== undefined;
      if (attempts === MAX_ATTEMPTS || !mendable || !reply.takeBack())
        return this.report(model, outcome, request);
      const next = (await this.waitToRetry(outcome, delaysMs, signal))
        ? attempt
        : await repairs.after(attempt, outcome, reply.text);
      if (!next) return signal.aborted ? ABORTED : this.report(model, outcome, request);
      attempt = next;
    }
  }

  /** @param delaysMs the retries that are left. Waiting for the server to have room uses up none. */
  private async waitToRetry(
    { retryAfterMs, fault }: Failure,
    delaysMs: number[],
    signal: AbortSignal,
  ): Promise<boolean> {
    if (retryAfterMs === undefined || retryAfterMs > MAX_PAUSE_MS) return false;
    if (retryAfterMs > 0) return true;
    const delayMs = fault === 'crowded' ? RETRY.firstMs : delaysMs.shift();
    if (delayMs !== undefined && fault !== 'rate_limited') await sleep(this.clock, delayMs, signal);
    return delayMs !== undefined;
  }

  /** Asks whether the server takes some tools at all, with nothing of the conversation. */
  private prober(model: ServedModel, request: ChatRequest, signal: AbortSignal): ToolTrial {
    let probes = 0;
    return async (tools) => {
      if (++probes > MAX_PROBES) return undefined;
      const messages = [{ role: 'user', text: 'Hello.' }] as const;
      const wire = new WireRequest({ messages, tools }, model, PROBE_OUTPUT_TOKENS);
      const reply = new StreamedReply({ purpose: 'plan' });
      const outcome = await this.server.send(wire, request, reply, signal);
      if (reply.finishReason !== '') return true;
      const refused =
        outcome.kind === 'failed' && (outcome.complaint !== undefined || outcome.fault === 'internal');
      return refused ? false : undefined;
    };
  }

  /** A cause is logged once for a turn, though its planner and its writer both meet it. */
  private report(model: ServedModel, { reason, cause }: Failure, { purpose, turn }: ChatRequest): ChatResult {
    if (cause === TOOLS_UNSUPPORTED.cause) model.takesTools = false;
    const key = reason === 'tools_unsupported' ? cause : turn && `${turn.conversationId} ${turn.id} ${cause}`;
    if (key === undefined || !this.warned.has(key))
      model.log.warn({ purpose, reason, cause }, 'A model call failed');
    if (key !== undefined) this.warned.set(key, true);
    return { kind: 'failed', reason, cause };
  }

  private logWords(model: ServedModel, { cause, said = '' }: Failure): void {
    const { apiKey } = this.settings;
    const redacted = apiKey ? said.replaceAll(apiKey, '[key]') : said;
    model.log.debug(
      { cause, said: redacted.slice(0, MAX_LOGGED_CHARS) },
      'A request to the model server failed',
    );
  }
}

/** Turns a complete reply into a failure if the server cut the prompt, dropped the tools, or left a call as text. */
function checkReply(wire: WireRequest, stream: StreamedReply, reply: Reply): Reply | Failure {
  const { context } = wire.model;
  const input = stream.usage?.input;
  const cut =
    (input !== undefined && context.wasCut(wire.prompt, input, reply.calls.length > 0)) ||
    (context.cutsSilently && sizeOf(wire.prompt).total > (context.serverTokens ?? Infinity));
  // An answer that has begun to go out is better finished than replaced by an apology.
  if (cut && stream.takeBack()) return tooLong('The model server cut the prompt');
  if (reply.calls.length > 0 || !wire.tools) return reply;
  if (context.counts.dropsTools) return TOOLS_DROPPED;
  return wire.holdsCall(reply.text) ? CALL_AS_TEXT : reply;
}

/** @returns whether `work` ended first. */
function unlessAborted(work: Promise<void>, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const abort = (): void => resolve(false);
    signal.addEventListener('abort', abort);
    void work.then(() => {
      signal.removeEventListener('abort', abort);
      resolve(!signal.aborted);
    });
  });
}
