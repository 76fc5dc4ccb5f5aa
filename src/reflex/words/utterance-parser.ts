import type { Pack, Packs } from '../../../config/pack';
import type { Pattern } from '../../../config/pattern';
import { Grammar } from './grammar';
import { forLanguage } from './language';
import { Slips } from './slips';
import type { Word } from './utterance';

interface Language<Role extends string> {
  readonly phrases: Grammar<Role>;
  /** The pack's hesitations and ambiguous phrases. */
  readonly special: Grammar<keyof Pack['words']>;
  readonly slips: Slips;
}

/** Anything longer, once repeats are out, has more to say than a stock phrase. */
const MAX_UTTERANCE_WORDS = 32;

/** Reads a whole utterance as a run of stock phrases from one section of the packs. */
export class UtteranceParser<Role extends string> {
  private readonly languages = new Map<string, Language<Role>>();

  constructor(packs: Packs, section: (pack: Pack) => Readonly<Record<Role, readonly Pattern[]>>) {
    for (const [tag, pack] of packs) {
      this.languages.set(tag, {
        phrases: new Grammar(section(pack)),
        special: new Grammar({ ...pack.words, misspelt: [] }),
        slips: new Slips(pack.words.misspelt),
      });
    }
  }

  /**
   * The list that each phrase came from, in order. Tries the conversation's language, then the others, in
   * which ambiguous phrases alone do not count.
   */
  parse(words: readonly Word[], language: string): Role[] | undefined {
    if (words.length === 0) return undefined;
    const own = forLanguage(this.languages, language);
    let parse = own && parseIn(own, words, true);
    for (const other of this.languages.values()) {
      if (other !== own) parse ??= parseIn(other, words, false);
    }
    return parse;
  }
}

function parseIn<Role extends string>(
  { phrases, special, slips }: Language<Role>,
  typed: readonly Word[],
  isOwn: boolean,
): Role[] | undefined {
  const said: Word[] = [];
  for (const word of typed) {
    const known = phrases.knows(word) || special.knows(word);
    const text = known ? word.text : isOwn ? slips.mend(word.text) : undefined;
    if (text === undefined) return undefined;
    said.push({ text, closes: word.closes });
  }
  const isAll = (list: keyof Pack['words'], words: readonly Word[]): boolean =>
    special.find(words).some(({ role, start, end }) => role === list && end - start === words.length);

  let words = phrases.spell(said);
  if (words.length > MAX_UTTERANCE_WORDS) return undefined;
  let cover = phrases.cover(words);
  if (!cover) {
    // Hesitations are dropped only on this second try, because one can be part of a phrase: "uh huh".
    const fluent = words.filter((word) => !isAll('hesitation', special.spell([word])));
    if (fluent.length === words.length || fluent.length === 0) return undefined;
    words = phrases.spell(fluent);
    cover = phrases.cover(words);
  }
  if (!cover) return undefined;
  if (!isOwn && cover.every(({ start, end }) => isAll('ambiguous', words.slice(start, end))))
    return undefined;
  return cover.map(({ role }) => role);
}
