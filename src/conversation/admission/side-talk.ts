import type { HistoryEntry } from '../../reasoner/deliberation';
import { bare } from '../../reasoner/local-planner/phrasing';
import type { MessageEvent } from '../../reflex/inputs';
import type { MessageReader } from '../../reflex/words/message-reader';
import { wordsOf } from '../../reflex/words/utterance';

/** A longer message has more to say than "haha, thank you". */
const MAX_COURTESY_WORDS = 8;
/** Whom a message is for shows at its ends. */
const MAX_CHARS_AT_EACH_END = 200;
const MENTION = /(?<!\S)@\p{L}/u;
/** "Carla, are you coming?", to someone who has yet to write in the conversation. */
const CALLS_SOMEONE = /^(\p{Lu}\p{Ll}+)[,:] .*\byour?\b/su;

/** Why a message in a group cannot be a follow-up to the agent's last answer, if it cannot. */
export function sideTalkIn(
  message: MessageEvent,
  history: readonly HistoryEntry[],
  reader: MessageReader,
  language: string,
): MessageEvent['sideTalk'] {
  const { text, replyTo } = message;
  const isStock = (words: string): boolean =>
    reader.isCourtesy(words, language) || reader.read(words, language).control !== 'message';
  const quotesAnother =
    replyTo !== undefined &&
    !history.some((entry) => entry.kind === 'bubble' && entry.text.includes(replyTo));
  if (quotesAnother || MENTION.test(text) || callsByName(message, history, isStock)) return 'to_another';

  const words = text.trim().split(/\s+/, MAX_COURTESY_WORDS + 1);
  if (!/[\p{L}\p{N}]/u.test(text)) return 'courtesy';
  if (words.length > MAX_COURTESY_WORDS) return undefined;
  const stockOnBothSides = (_: string, cut: number): boolean =>
    [words.slice(0, cut), words.slice(cut)].every((side) => side.length === 0 || isStock(side.join(' ')));
  return words.some(stockOnBothSides) ? 'courtesy' : undefined;
}

/** "Bo, look", "hey Bo look" and "are you coming, Bo?" do. "And eggs for Bo" does not. */
function callsByName(
  { text, speaker, speakerName = speaker }: MessageEvent,
  history: readonly HistoryEntry[],
  isStock: (words: string) => boolean,
): boolean {
  const start = text.trim().slice(0, MAX_CHARS_AT_EACH_END);
  const [, called] = CALLS_SOMEONE.exec(start) ?? [];
  if (called && bare(`${called} it`) !== 'it' && !isStock(called)) return true;

  const others = history.flatMap((entry) =>
    entry.kind === 'message' && entry.name !== speakerName ? entry.name : [],
  );
  const firstNames = new Set([...new Set(others)].flatMap((name) => wordsOf(name)[0] ?? []));
  const isName = (word = ''): boolean => firstNames.has(word);
  const [first = '', second] = wordsOf(start);
  const lastClause = wordsOf(text.slice(-MAX_CHARS_AT_EACH_END).split(',').at(-1) ?? '');
  const greets = isName(second) && first !== 'and' && isStock(first);
  return isName(first) || greets || (lastClause.length === 1 && isName(lastClause[0]));
}
