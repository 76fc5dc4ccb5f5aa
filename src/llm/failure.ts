import { APIConnectionError, APIError } from 'openai';
import { MODEL_IS_TWOSPEED, type ModelFailure } from './chat-model';
import { objectOf, textOf } from './json';
import { EventTooLongError } from './read-chunks';
import { withoutQuotes } from './without-quotes';

export interface Failure {
  readonly kind: 'failed';
  readonly reason: ModelFailure;
  /** Our own words. A server's may quote the key or the conversation. */
  readonly cause: string;
  /** Present when another try may succeed: the wait that the server asked for, or 0. */
  readonly retryAfterMs?: number;
  /** The server's own words, for the debug log only. */
  readonly said?: string;
  /** Present when the request's form was refused: the field at fault if named, else the server's words. */
  readonly complaint?: string;
  readonly fault?:
    /** The request does not fit the context. */
    | 'too_long'
    /** It would fit alone, but calls that run together share the context. */
    | 'crowded'
    | 'rate_limited'
    /** A 500 with no known cause: a passing fault, or a request that the server cannot handle. */
    | 'internal'
    | 'call_as_text';
  /** The model's context, where the server has named it. */
  readonly contextTokens?: number;
}

const MAX_SAID_CHARS = 4000;
const FAULTS: Partial<Record<number, Failure['fault']>> = { 429: 'rate_limited', 500: 'internal' };
const TRANSIENT_STATUSES = new Set([408, 409, 429]);
/** A match is remembered for good, so it must not match a complaint about one tool's schema. */
const NO_TOOLS = new RegExp(
  [
    String.raw`(?:not|n't) support (?:tools|(?:tool|function)[ _-](?:use|call))`,
    String.raw`\b(?:tools|(?:tool|function)[ _-](?:use|calls|calling))['"\x60]? (?:is|are) (?:not |un)(?:supported|enabled)`,
    String.raw`(?:unsupported|unrecognized|unknown) (?:param\w*|request argument supplied):? ['"]?tools(?![\w.[])`,
    'that support tool use|--enable-auto-tool-choice|tools param requires',
  ].join('|'),
  'i',
);

const TOO_LONG =
  /context[ _](?:length|size|window)|max_model_len|(?:prompt|input|request) (?:is )?too (?:long|large)|input token count|reduce the length|`inputs` tokens/i;
const CONTEXT_SIZE = [
  /context (?:length|size|window)(?: is| of)?(?: only)? \(?(\d+)/i,
  /(\d+) maximum(?: context)?\b/i,
  /(?:max_model_len\D{1,3}|tokens allowed \(|must be <= )(\d+)/i,
];
const CROWDED = /context size has been exceeded|KV cache is full/i;
/** A chat template or a grammar turned the request down, which llama.cpp reports as a 500. */
const TEMPLATE_ERROR = /template|jinja|grammar|schema|roles must|tool.calls? ids?|single tool.call/i;

export const broken = (cause: string): Failure => ({ kind: 'failed', reason: 'broken', cause });
export const unreachable = (cause: string): Failure => ({ kind: 'failed', reason: 'unreachable', cause });
const rejected = (cause: string): Failure => ({ kind: 'failed', reason: 'rejected', cause });

export const TOOLS_UNSUPPORTED: Failure = {
  kind: 'failed',
  reason: 'tools_unsupported',
  cause: 'The model does not support tools, so the local planner is used. Set MODEL_NAME to one that does.',
};

export const TOOLS_DROPPED: Failure = {
  ...TOOLS_UNSUPPORTED,
  cause:
    "The server leaves the tools out of the model's prompt, so the local planner is used. Set MODEL_NAME to a model whose chat template has tools.",
};

export const CALL_AS_TEXT: Failure = {
  ...broken(
    "The model keeps writing its tool calls as text. Turn on the server's tool-call parser, or change MODEL_NAME.",
  ),
  fault: 'call_as_text',
};

export function tooLong(how: string, contextTokens?: number): Failure {
  const cause = `${how}: the request is too long for the model's context. Check MODEL_CONTEXT_TOKENS.`;
  return { ...rejected(cause), fault: 'too_long', contextTokens };
}

/** What the failed request was. */
export interface Asked {
  /** The setting that chose the model. */
  readonly modelSetting: string;
  readonly hadTools: boolean;
  readonly now: number;
  /** What people and tools wrote in it. */
  readonly texts?: readonly string[];
}

/** Reads whatever the SDK threw. */
export function failureOf(error: unknown, asked: Asked): Failure {
  if (error instanceof EventTooLongError) return broken(error.message);
  const code = networkCodeOf(error);
  if (error instanceof APIConnectionError) {
    const cause = `Could not reach the model server (${code || 'no connection'}). Check OPENAI_BASE_URL.`;
    return { ...unreachable(cause), retryAfterMs: 0 };
  }
  // OpenRouter puts the provider's own error there.
  const raw = textOf(objectOf(objectOf(objectOf(error).error).metadata).raw);
  const said = `${textOf(objectOf(error).message)} ${raw}`.trim().slice(0, MAX_SAID_CHARS);
  if (isApiError(error)) {
    const own = withoutQuotes(said, asked.texts ?? []);
    return { ...apiFailure(error, own, asked), said: own };
  }
  if (code) return { ...broken(`The connection broke during the response (${code}).`), retryAfterMs: 0 };
  return { ...broken(`The response could not be handled (${textOf(objectOf(error).name)}).`), said };
}

function apiFailure(error: APIError, said: string, { modelSetting, hadTools, now }: Asked): Failure {
  const { status, code, type, param } = error;
  const answered = `The model server ${status ? `answered ${status}` : 'sent an error inside its stream'}`;
  if (code === MODEL_IS_TWOSPEED.code) return rejected(MODEL_IS_TWOSPEED.cause);
  if (CROWDED.test(said)) {
    const cause = `${answered}: its calls share one context, and it is full. Set MODEL_MAX_CONCURRENCY.`;
    return { ...unreachable(cause), fault: 'crowded', retryAfterMs: 0 };
  }
  if (
    status === 413 ||
    code === 'context_length_exceeded' ||
    (status !== 429 && (status ?? 0) <= 500 && TOO_LONG.test(said))
  ) {
    return tooLong(answered, CONTEXT_SIZE.map((form) => Number(form.exec(said)?.[1])).find(Boolean));
  }
  if (code === 'tool_use_failed') {
    return { ...broken(`${answered}: the model wrote a tool call that is not valid.`), retryAfterMs: 0 };
  }
  if (status === undefined) return broken(`${answered}.`);
  if (hadTools && NO_TOOLS.test(said) && !said.includes('reasoning_effort')) return TOOLS_UNSUPPORTED;
  if (status === 402 || code === 'insufficient_quota' || type === 'insufficient_quota') {
    return rejected(`${answered}: the account behind OPENAI_API_KEY has no quota left.`);
  }
  if ((status >= 500 && !(status === 500 && TEMPLATE_ERROR.test(said))) || TRANSIENT_STATUSES.has(status)) {
    return {
      ...unreachable(`${answered}: it is busy or failing.`),
      fault: FAULTS[status],
      retryAfterMs: retryAfterMs(error.headers, now),
    };
  }
  if (
    code === 'model_not_found' ||
    /\bmodel\b.{0,100}(?:not found|not exist)|(?:invalid|valid) model/i.test(said)
  ) {
    return rejected(`${answered}: it has no such model. Check ${modelSetting}.`);
  }
  if (status === 401 || status === 403 || /api key/i.test(said)) {
    return rejected(`${answered}: the key is missing, wrong or not allowed. Check OPENAI_API_KEY.`);
  }
  if (status === 404 || status === 405) {
    return rejected(`${answered}. Check OPENAI_BASE_URL, which usually ends in /v1, and ${modelSetting}.`);
  }
  const named = /\b(reasoning_effort|temperature|max_(?:completion_)?tokens)\b/.exec(
    textOf(param) || said,
  )?.[1];
  const cause = named
    ? `${answered} over ${named}. Check ${settingOf(named)}.`
    : `${answered}. LOG_LEVEL=debug shows its words.`;
  return { ...rejected(cause), complaint: textOf(param) || said };
}

function settingOf(field: string): string {
  return field.startsWith('max_') ? 'MODEL_MAX_OUTPUT_TOKENS' : `MODEL_${field.toUpperCase()}`;
}

/** `instanceof` alone would give the error's fields the type `any`. */
function isApiError(error: unknown): error is APIError {
  return error instanceof APIError;
}

/** Such as `ECONNREFUSED`. `fetch` wraps it in one error, and the SDK in another. */
function networkCodeOf(error: unknown): string {
  const inner = objectOf(objectOf(error).cause);
  return textOf(inner.code) || textOf(objectOf(inner.cause).code);
}

function retryAfterMs(headers: Headers | undefined, now: number): number {
  const after = headers?.get('retry-after') ?? '';
  return Number(headers?.get('retry-after-ms')) || Number(after) * 1000 || Date.parse(after) - now || 0;
}
