import { shorten } from '../runtime/shorten';
import type { ChatMessage, ToolSpec } from './chat-model';
import { cutJson } from './cut-json';
import { sum, textsOf, tokensOf } from './tokens';
import type { OfferedTool, ToolCatalogue } from './tool-catalogue';

const CHARS_PER_TOKEN = 4;
const MIN_CUT_CHARS = 200;
/** For the turn's results and notes, however many tools there are. */
const MIN_TURN_TOKENS = 400;
const MAX_FITTING_ROUNDS = 12;
const LONG_TURN_MESSAGES = 6;
const RELEVANT_MESSAGES = 3;

export interface Prompt {
  readonly messages: readonly ChatMessage[];
  readonly tools: readonly OfferedTool[];
}

export function sizeOf({ messages, tools }: Prompt): { text: number; tools: number; total: number } {
  const size = { text: tokensOf(messages), tools: sum(tools.map(({ tokens }) => tokens)) };
  return { ...size, total: size.text + size.tools };
}

/**
 * Fits a request to `maxTokens`. The system message comes first, then the person's latest message, the tools,
 * the rest of the turn, and the history.
 */
export function fitPrompt(
  messages: readonly ChatMessage[],
  tools: readonly ToolSpec[],
  catalogue: ToolCatalogue,
  maxTokens: number,
): Prompt {
  const headEnd = messages.findIndex(
    ({ role, earlier }) => earlier ?? (role !== 'system' && role !== 'note'),
  );
  const head = headEnd < 0 ? messages : messages.slice(0, headEnd);
  const history = messages.filter(({ earlier }) => earlier);
  const turn = messages.slice(head.length).filter(({ earlier }) => !earlier);
  const latest = turn.findLast(({ role }) => role === 'user');

  const free = maxTokens - tokensOf(head);
  const besideLatest = free - tokensOf(latest ? [latest] : []) - MIN_TURN_TOKENS;
  const toolRoom = Math.max(free / 3, Math.min((2 * free) / 3, besideLatest));
  const offered = tools.length > 0 ? catalogue.offer(tools, toolRoom, () => topicsOf(messages)) : [];
  const room = Math.max(0, free - sum(offered.map(({ tokens }) => tokens)));

  const fitted = fitTurn(turn, latest, room);
  const kept = fitHistory(history, room, room - tokensOf(fitted));
  return { messages: [...head, ...kept, ...fitted], tools: offered };
}

/** The last things said, and the tools last used. */
function topicsOf(messages: readonly ChatMessage[]): string[] {
  return messages
    .filter(({ role }) => role === 'user' || role === 'calls')
    .slice(-RELEVANT_MESSAGES)
    .concat(messages.findLast(({ role }) => role === 'user') ?? [])
    .map((message) =>
      message.role === 'calls' ? message.calls.map(({ toolId }) => toolId).join(' ') : message.text,
    );
}

/** The longest texts give way first. If that is not enough, so does the oldest part of the turn. */
function fitTurn(
  turn: readonly ChatMessage[],
  latest: ChatMessage | undefined,
  room: number,
): readonly ChatMessage[] {
  let [kept, fitted] = [turn, turn];
  const lengths = turn.flatMap(textsOf).map(({ length }) => length);
  // Lengths cost nothing to add up, and save estimating a turn that is many times too long.
  if (sum(lengths) < 2 * CHARS_PER_TOKEN * room && tokensOf(turn) <= room) return turn;

  let chars = room * CHARS_PER_TOKEN;
  for (let round = 0; round < MAX_FITTING_ROUNDS; round++) {
    const share = evenShare(kept.flatMap(textsOf), chars);
    if (share < MIN_CUT_CHARS && kept.length > 3) {
      kept = kept.filter((message, index) => message === latest || index >= kept.length / 2);
      continue;
    }
    // In a long turn, a length that changed with every step would empty the prompt cache each time.
    const maxChars = Math.max(kept.length > LONG_TURN_MESSAGES ? powerOfTwoIn(share) : share, MIN_CUT_CHARS);
    fitted = kept.map((message) =>
      cut(message, message === latest ? Math.max(maxChars, chars / 2) : maxChars),
    );
    const tokens = tokensOf(fitted);
    if (tokens <= room) break;
    chars *= (0.9 * room) / tokens;
  }
  return fitted;
}

/** The length to cut the longest texts to, so that all of them add up to `total`. */
function evenShare(texts: readonly string[], total: number): number {
  let left = total;
  for (const [index, { length }] of texts.toSorted((a, b) => a.length - b.length).entries()) {
    const share = left / (texts.length - index);
    if (length > share) return share;
    left -= length;
  }
  return total;
}

/**
 * Leaves out the oldest turns, a block at a time. Blocks are counted from the start of the history, so the next
 * request starts at the same place and finds it in the prompt cache, with nothing to remember in between.
 */
function fitHistory(history: readonly ChatMessage[], room: number, left: number): readonly ChatMessage[] {
  const messages = history.map((message) =>
    cut(message, Math.max(MIN_CUT_CHARS, (room * CHARS_PER_TOKEN) / 3)),
  );
  const costs = messages.map((message) => tokensOf([message]));
  const excess = sum(costs) - left;
  if (excess <= 0) return messages;

  const block = powerOfTwoIn(Math.max(2, room / 2));
  const goal = Math.ceil(excess / block) * block;
  let [dropped, start] = [0, messages.length];
  for (const [index, message] of messages.entries()) {
    if (dropped >= excess && startsTurn(message, messages[index - 1])) {
      start = index;
      if (dropped >= goal) break;
    }
    dropped += costs[index] ?? 0;
  }
  return messages.slice(start);
}

function powerOfTwoIn(limit: number): number {
  return 2 ** Math.floor(Math.log2(limit));
}

export function startsTurn({ role, turnId }: ChatMessage, before: ChatMessage | undefined): boolean {
  return role === 'user' && (turnId === undefined || turnId !== before?.turnId);
}

function cut(message: ChatMessage, maxChars: number): ChatMessage {
  const limit = Math.floor(maxChars);
  if (message.role === 'calls') {
    const calls = message.calls.map(({ reasoning, ...call }) => ({
      ...call,
      // Reasoning is signed, so it goes back whole or not at all.
      ...(reasoning && JSON.stringify(reasoning.fields).length <= limit && { reasoning }),
      arguments: cutData(call.arguments, limit),
      result: cutData(call.result, limit),
    }));
    return { ...message, calls };
  }
  const { role, text } = message;
  if (text.length <= limit) return message;
  if (role !== 'note') return { ...message, text: cutMiddle(text, limit) };
  const lines = text.split('\n');
  const share = Math.max(MIN_CUT_CHARS, Math.floor(evenShare(lines, limit)));
  return { ...message, text: lines.map((line) => cutData(line, share)).join('\n') };
}

function cutData(json: string, maxChars: number): string {
  if (json.length <= maxChars) return json;
  try {
    return JSON.stringify(cutJson(JSON.parse(json), maxChars));
  } catch {
    return shorten(json, maxChars);
  }
}

/** People put their question before a long paste, or after it. */
function cutMiddle(text: string, maxChars: number): string {
  const half = Math.floor(maxChars / 2);
  // One character beyond Latin-1 would double the size of the whole request in memory, and slow its encoding.
  return `${text.slice(0, half)}... (${text.length - 2 * half} characters left out) ...${text.slice(-half)}`;
}
