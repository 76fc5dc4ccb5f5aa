import type { Packs } from '../../../config/pack';
import type { Reaction } from '../reading';
import { forLanguage } from './language';

/** All that the reflex lane can say. */
export class Phrasebook {
  constructor(private readonly packs: Packs) {}

  /** The words for the `nth` use of a reaction in a conversation, or null if the language has none. */
  phrase(reaction: Reaction, language: string, nth: number): string | null {
    const phrases = forLanguage(this.packs, language)?.phrases[reaction] ?? [];
    return phrases[nth % phrases.length] ?? null;
  }
}
