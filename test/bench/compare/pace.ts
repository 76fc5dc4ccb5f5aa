import { request as post } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import { postJson } from '../../models/servers/model-server';
import type { ModelRequest } from '../../support/scripted-model';
import { figure } from '../goals';

/** An answer starts this far into a call. */
const FIRST_TOKEN_SHARE = 0.75;
/** Of a call's time, for each token of a reply that streams on beyond it. */
const TOKEN_SHARE = 0.05;

/** Gives a promise for each of a reply's tokens, which resolves when that token is due. */
export type Pace = (request: ModelRequest, tokens: number, long: boolean) => Promise<unknown>[];

/** Every reply but a long one ends after `callMs`. */
export function fixedPace(callMs: number): Pace {
  return (_, tokens, long) => {
    const gap = long ? TOKEN_SHARE : (1 - FIRST_TOKEN_SHARE) / (tokens - 1);
    return Array.from({ length: tokens }, (__, index) => sleep(callMs * (FIRST_TOKEN_SHARE + gap * index)));
  };
}

/** The real server queues the request, reads its prompt and writes as many tokens, which say nothing. */
export function llamaPace(origin: string): Pace {
  return ({ body, closed }, tokens) => {
    const waiting: (() => void)[] = [];
    const due = Array.from({ length: tokens }, () => new Promise<void>((resolve) => waiting.push(resolve)));
    const parser = createParser({
      onEvent: ({ data }) => /"(?:reasoning_)?content":"[^"]/.test(data) && waiting.shift()?.(),
    });
    const onward = post(`${origin}/v1/chat/completions`, { method: 'POST', agent: false }, (response) => {
      response.setEncoding('utf8').on('error', () => undefined);
      if (response.statusCode !== 200) void text(response).then(fail);
      else response.on('data', (chunk: string) => parser.feed(chunk));
      response.on('end', () => response.statusCode === 200 && waiting.length > 0 && fail('too few tokens'));
    });
    let hungUp = false;
    onward.on('error', (error) => hungUp || fail(error.message));
    onward.end(JSON.stringify({ ...body, max_tokens: tokens, max_completion_tokens: undefined }));
    void closed.then(() => {
      hungUp = true;
      onward.destroy();
    });
    return due;
  };
}

/** How fast the server is with one request at a time, in its own figures. */
export async function ratesOf(origin: string) {
  const { timings } = (await postJson(`${origin}/completion`, {
    prompt: 'word '.repeat(800),
    n_predict: 50,
  })) as {
    timings: Record<'prompt_per_second' | 'predicted_per_second', number>;
  };
  return `The server read ${figure(timings.prompt_per_second)} tokens a second, and wrote ${figure(timings.predicted_per_second)}.`;
}

function fail(cause: string): never {
  throw new Error(`llama-server failed: ${cause}`);
}
