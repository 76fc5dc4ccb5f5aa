import type { ChatMessage, Tokens } from './chat-model';

/** A chat template's own tokens, around each message, call and result. */
const FRAME_TOKENS = 8;

/** Hundredths of a token for each byte of UTF-8, as common vocabularies have them. A character's first byte counts. */
const WEIGHTS = Uint8Array.from({ length: 256 }, (_, byte) => {
  if (byte >= 0xf0) return 200; // Emoji
  if (byte >= 0xe0) return 100; // Han and other wide scripts
  if (byte >= 0xc0) return 50; // Other alphabets
  if (byte >= 0x80) return 0;
  const character = String.fromCharCode(byte);
  if (/[a-z]/.test(character)) return 25;
  if (/\d/.test(character)) return 100;
  return character === ' ' ? 10 : 50;
});

/** An estimate, since every model has a tokenizer of its own. The server's errors and usage correct it. */
export function tokensIn(text: string): number {
  // Bytes are several times faster to walk than a string that was joined from parts.
  const bytes = Buffer.from(text);
  let hundredths = 0;
  for (let index = bytes.length - 1; index >= 0; index--) hundredths += WEIGHTS[bytes[index] ?? 0] ?? 0;
  return Math.ceil(hundredths / 100);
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

export function addTokens(total: Tokens, more: Tokens): void {
  for (const kind of ['input', 'cachedInput', 'output'] as const) {
    if (more[kind] !== undefined) total[kind] = (total[kind] ?? 0) + more[kind];
  }
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
