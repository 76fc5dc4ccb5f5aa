import type { Pack, Packs } from '../../../config/pack';
import type { Pattern } from '../../../config/pattern';
import { Grammar } from './grammar';
import { forLanguage } from './language';
import type { Word } from './utterance';

interface Language<Role extends string> {
  readonly phrases: Grammar<Role>;
  readonly special: Grammar<keyof Pack['words']>;
}

export interface Parse<Role> {
  /** The list that each phrase came from, in order. */
  readonly roles: readonly Role[];
  /** Those lists, and any with a phrase that lies across two of theirs. */
  readonly present: ReadonlySet<Role>;
}

/** Anything longer, once repeats and hesitations are out, has more to say than a stock phrase. */
const MAX_UTTERANCE_WORDS = 32;

/** Reads a whole utterance as a run of stock phrases from one section of the packs. */
export class UtteranceParser<Role extends string> {
  private readonly languages = new Map<string, Language<Role>>();

  constructor(packs: Packs, section: (pack: Pack) => Readonly<Record<Role, readonly Pattern[]>>) {
    for (const [tag, pack] of packs) {
      this.languages.set(tag, { phrases: new Grammar(section(pack)), special: new Grammar(pack.words) });
    }
  }

  /** Tries the conversation's language, then the others, in which an ambiguous phrase does not count. */
  parse(words: readonly Word[], language: string): Parse<Role> | undefined {
    if (words.length === 0 || hasTooManyKinds(words)) return undefined;
    const own = forLanguage(this.languages, language);
    let parse = own && parseIn(own, words, true);
    for (const other of this.languages.values()) {
      if (other !== own) parse ??= parseIn(other, words, false);
    }
    return parse;
  }
}

function hasTooManyKinds(words: readonly Word[]): boolean {
  const kinds = new Set<string>();
  return words.some(({ text }) => kinds.add(text).size > MAX_UTTERANCE_WORDS);
}

function parseIn<Role extends string>(
  { phrases, special }: Language<Role>,
  said: readonly Word[],
  isOwn: boolean,
): Parse<Role> | undefined {
  const isAll = (list: keyof Pack['words'], words: readonly Word[]): boolean =>
    special.find(words).some(({ role, start, end }) => role === list && end - start === words.length);

  let words = phrases.spell(said);
  let cover = phrases.cover(words);
  if (!cover) {
    // Only now, as a hesitation can be part of a phrase: "uh huh".
    const fluent = words.filter((word) => !isAll('hesitation', special.spell([word])));
    if (fluent.length === words.length || fluent.length === 0) return undefined;
    words = phrases.spell(fluent);
    cover = phrases.cover(words);
  }
  if (!cover || words.length > MAX_UTTERANCE_WORDS) return undefined;
  if (!isOwn && cover.every(({ start, end }) => isAll('ambiguous', words.slice(start, end))))
    return undefined;
  const across = phrases
    .find(words)
    .filter((found) => !cover.some(({ start, end }) => start <= found.start && found.end <= end));
  return {
    roles: cover.map(({ role }) => role),
    present: new Set([...cover, ...across].map(({ role }) => role)),
  };
}
