/**
 * Prices the long conversation of turns.ts. Each request is laid out as a chat template would lay it out, and
 * counted with OpenAI's `o200k_base`. A cached token costs a tenth. A real provider may cache less: OpenAI caches
 * no prompt under 1,024 tokens. Every request counts, and a reply that was cut off counts in full.
 */
import type { WireBody, WireMessage } from '../../support/scripted-model/model-request';
import { sum } from '../statistics';
import type { ModelCall } from './model.main';

const CACHED_PRICE = 0.1;
/** The special tokens around each message. */
const [START, END] = [-1, -2];

export type Encode = (text: string) => number[];

export interface Bill {
  /** `dropped` is a draft of the answer that a later one replaced. A peer's calls all offer tools. */
  readonly part: 'with tools' | 'answer' | 'dropped';
  readonly input: number;
  readonly cached: number;
  readonly output: number;
}

/** In uncached input tokens. */
export const costOf = (bills: readonly Bill[]) =>
  sum(bills.map(({ input, cached }) => input - cached + CACHED_PRICE * cached));

/** Some clients send a list of parts in place of a string. */
export function textOf({ content }: WireMessage) {
  const parts = [content ?? ''].flat() as (string | { text: string })[];
  return parts.map((part) => (typeof part === 'string' ? part : part.text)).join('');
}

/** The cache starts empty, and gives each prompt the longest start that it shares with any earlier one. */
export function bill(calls: readonly ModelCall[], encode: Encode): Bill[] {
  const prompts = calls.map(({ body }) => promptOf(body, encode));
  return calls.map(({ say, body, outputTokens }, index) => {
    const prompt = prompts[index]!;
    const replaced = calls.slice(index + 1).some((later) => later.say === say && !later.body.tools);
    return {
      part: body.tools ? 'with tools' : replaced ? 'dropped' : 'answer',
      input: prompt.length,
      cached: Math.max(0, ...prompts.slice(0, index).map((earlier) => sharedStart(earlier, prompt))),
      output: outputTokens,
    };
  });
}

/** As a chat template lays a request out: the tools as JSON, then each message. */
function promptOf({ tools = [], messages }: WireBody, encode: Encode) {
  const offers = tools.map(({ function: { name, description, parameters } }) =>
    JSON.stringify({ name, description, parameters }),
  );
  const blocks = messages.map((message) => {
    const calls = (message.tool_calls ?? []).map((call) => call.function.name + call.function.arguments);
    return `${message.role}\n${textOf(message)}${calls.join('\n')}`;
  });
  return [...(offers.length > 0 ? [offers.join('\n')] : []), ...blocks].flatMap((block) => [
    START,
    ...encode(block),
    END,
  ]);
}

function sharedStart(a: readonly number[], b: readonly number[]) {
  const differs = a.findIndex((token, index) => token !== b[index]);
  return differs < 0 ? a.length : differs;
}
