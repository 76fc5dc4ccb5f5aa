import type { Packs } from '../../../config/pack';
import { Grammar } from './grammar';
import { forLanguage } from './language';
import type { Word } from './utterance';

/** Finds talk of suicide or self-harm. People in distress may write in any language, so all packs are read at once. */
export class SelfHarmReader {
  private readonly phrases: Grammar<string>;
  /** By language, the name of its list of phrases that count in no other. */
  private readonly ownLists = new Map<string, string>();

  constructor(packs: Packs) {
    const sections = [...packs.values()].map((pack) => pack.self_harm);
    const lists = {
      phrase: sections.flatMap(({ phrase }) => phrase),
      idiom: sections.flatMap(({ idiom }) => idiom),
    };
    for (const [tag, pack] of packs) {
      this.ownLists.set(tag, `ambiguous in ${tag}`);
      Object.assign(lists, { [`ambiguous in ${tag}`]: pack.self_harm.ambiguous });
    }
    this.phrases = new Grammar<string>(lists);
  }

  isIn(words: readonly Word[], language: string): boolean {
    const spelt = this.phrases.spell(words);
    const matches = this.phrases.find(spelt);
    if (matches.length === 0) return false;
    const figurative = new Set<number>();
    for (const { role, start, end } of matches) {
      // "I want to kill myself. Working is too much" has no idiom in it.
      if (role !== 'idiom' || spelt.slice(start, end - 1).some(({ closes }) => closes)) continue;
      for (let at = start; at < end; at++) figurative.add(at);
    }
    const own = forLanguage(this.ownLists, language);
    return matches.some(({ role, end }) => (role === 'phrase' || role === own) && !figurative.has(end - 1));
  }
}
