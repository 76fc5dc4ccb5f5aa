import type { HistoryEntry } from '../../reasoner/deliberation';
import type { MessageEvent } from '../../reflex/inputs';
import type { AddressWords } from '../../reflex/words/address-words';
import type { MessageReader } from '../../reflex/words/message-reader';
import { wordsOf } from '../../reflex/words/utterance';

/** A longer message has more to say than "haha, thank you". */
const MAX_COURTESY_WORDS = 8;
/** Whom a message is for shows at its ends. */
const MAX_CHARS_AT_EACH_END = 200;
const MENTION = /(?<!\S)@\p{L}/u;
const OPENS_LIKE_A_NAME = /^(\p{Lu}\p{Ll}+)[,:] (.*)/su;
const LOWER_CASE_WORD = /(?<![\p{L}\d_])\p{Ll}+(?![\p{L}\d_])/gu;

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
  if (quotesAnother || MENTION.test(text) || callsByName(message, history, reader.address, isStock))
    return 'to_another';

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
  address: AddressWords,
  isStock: (words: string) => boolean,
): boolean {
  const start = text.trim().slice(0, MAX_CHARS_AT_EACH_END);
  // "Carla, are you coming?" calls someone who has yet to write in the conversation.
  const [, called = '', rest = ''] = OPENS_LIKE_A_NAME.exec(start) ?? [];
  const saysYou = rest.match(LOWER_CASE_WORD)?.some((word) => address.has('you', word));
  if (saysYou && !address.has('not_a_name', called) && !isStock(called)) return true;

  const others = history.flatMap((entry) =>
    entry.kind === 'message' && entry.name !== speakerName ? entry.name : [],
  );
  const firstNames = new Set([...new Set(others)].flatMap((name) => wordsOf(name)[0] ?? []));
  const isName = (word = ''): boolean => firstNames.has(word);
  const [first = '', second] = wordsOf(start);
  const lastClause = wordsOf(text.slice(-MAX_CHARS_AT_EACH_END).split(',').at(-1) ?? '');
  const greets = isName(second) && !address.has('and', first) && isStock(first);
  return isName(first) || greets || (lastClause.length === 1 && isName(lastClause[0]));
}
