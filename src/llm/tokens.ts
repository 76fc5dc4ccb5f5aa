import type { ChatMessage } from './chat-model';

/** A chat template's own tokens, around each message, call and result. */
const FRAME_TOKENS = 8;

/** Tokens for each character, as common vocabularies have them. */
const ASCII_WEIGHTS = Float64Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z]/.test(character)) return 0.25;
  if (/\d/.test(character)) return 1;
  return character === ' ' ? 0.1 : 0.5;
});
const ALPHABET_WEIGHT = 0.5;
const FIRST_WIDE_CHARACTER = 0x800;

/** An estimate, since every model has a tokenizer of its own. The server's errors and usage correct it. */
export function tokensIn(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code < ASCII_WEIGHTS.length) tokens += ASCII_WEIGHTS[code] ?? 0;
    else tokens += code < FIRST_WIDE_CHARACTER ? ALPHABET_WEIGHT : 1;
  }
  return Math.ceil(tokens);
}

export function textsOf(message: ChatMessage): string[] {
  if (message.role !== 'calls') return [message.text];
  return message.calls.flatMap(({ toolId, arguments: args, reasoning, result }) => [
    toolId + args + (reasoning ? JSON.stringify(reasoning.fields) : ''),
    result,
  ]);
}

export function tokensOf(messages: readonly ChatMessage[]): number {
  return sum(messages.map(tokensOfOne));
}

/** A request is measured several times on its way out. */
const estimates = new WeakMap<ChatMessage, number>();

function tokensOfOne(message: ChatMessage): number {
  const tokens = estimates.get(message) ?? sum(textsOf(message).map((text) => tokensIn(text) + FRAME_TOKENS));
  estimates.set(message, tokens);
  return tokens;
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
