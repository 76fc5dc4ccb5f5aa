import type { Packs } from '../../../config/pack';
import type { Reaction } from '../reading';
import { forLanguage } from './language';

/** All that the reflex lane can say: the words for the `nth` use of a reaction, or null if the language has none. */
export function phraseFor(packs: Packs, reaction: Reaction, language: string, nth: number): string | null {
  const phrases = forLanguage(packs, language)?.phrases[reaction] ?? [];
  return phrases[nth % phrases.length] ?? null;
}
