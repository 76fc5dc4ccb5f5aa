import { APIConnectionError, APIError } from 'openai';
import type { ModelFailure } from './chat-model';
import { objectOf, textOf } from './json';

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
}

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

export const broken = (cause: string): Failure => ({ kind: 'failed', reason: 'broken', cause });
export const unreachable = (cause: string): Failure => ({ kind: 'failed', reason: 'unreachable', cause });
const rejected = (cause: string): Failure => ({ kind: 'failed', reason: 'rejected', cause });

export const TOOLS_UNSUPPORTED: Failure = {
  kind: 'failed',
  reason: 'tools_unsupported',
  cause: 'The model does not support tools, so the local planner is used. Set MODEL_NAME to one that does.',
};

/** What the failed request was. */
export interface Asked {
  /** The setting that chose the model. */
  readonly modelSetting: string;
  readonly hadTools: boolean;
  readonly now: number;
}

/** Reads whatever the SDK threw. */
export function failureOf(error: unknown, asked: Asked): Failure {
  const code = networkCodeOf(error);
  if (error instanceof APIConnectionError) {
    const cause = `Could not reach the model server (${code || 'no connection'}). Check OPENAI_BASE_URL.`;
    return { ...unreachable(cause), retryAfterMs: 0 };
  }
  const said = textOf(objectOf(error).message);
  if (isApiError(error)) return { ...apiFailure(error, said, asked), said };
  if (code) return { ...broken(`The connection broke during the response (${code}).`), retryAfterMs: 0 };
  return { ...broken(`The response could not be handled (${textOf(objectOf(error).name)}).`), said };
}

function apiFailure(error: APIError, said: string, { modelSetting, hadTools, now }: Asked): Failure {
  const { status, code, type, param } = error;
  if (status === undefined) return broken('The model server sent an error inside its stream.');
  const answered = `The model server answered ${status}`;
  if (hadTools && NO_TOOLS.test(said) && !said.includes('reasoning_effort')) return TOOLS_UNSUPPORTED;
  if (status === 402 || code === 'insufficient_quota' || type === 'insufficient_quota') {
    return rejected(`${answered}: the account behind OPENAI_API_KEY has no quota left.`);
  }
  if (status >= 500 || TRANSIENT_STATUSES.has(status)) {
    return {
      ...unreachable(`${answered}: it is busy or failing.`),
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
  if (code === 'context_length_exceeded') {
    return rejected(`${answered}: the request is too long for the model. Check ${modelSetting}.`);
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
