import type { ListName, Packs } from '../../config/pack';
import { perProfile } from '../agent/profile';
import { type Utterance, utterancesTo } from '../reflex/words/utterance';
import { UtteranceParser } from '../reflex/words/utterance-parser';

export type Answer = 'yes' | 'no' | 'other';

/**
 * Reads a reply to a request for approval. A yes needs an affirmative, with every other phrase from a closed
 * list of agreement and politeness, so a new detail, a contrast or a condition makes it `other`.
 */
export class AnswerReader {
  private readonly hear: (text: string) => Utterance;
  private readonly parser: UtteranceParser<ListName<'answers'>>;

  constructor(packs: Packs, agentName: string) {
    this.hear = utterancesTo(agentName);
    this.parser = new UtteranceParser(packs, (pack) => pack.answers);
  }

  /** `language` is a BCP 47 tag. */
  read(text: string, language: string): Answer {
    const { words, emoji, question } = this.hear(text);
    const roles = (question ? undefined : this.parser.parse(words, language)) ?? [];
    if (roles.includes('no')) return roles.includes('yes') ? 'other' : 'no';
    if (!roles.includes('yes')) return 'other';
    // "Yes 👎" and "ok 🤔" approve nothing.
    const all = [...roles, ...emoji.flatMap((one) => this.parser.parse([one], language) ?? [])];
    return all.includes('no') || all.includes('doubt') ? 'other' : 'yes';
  }
}

export const answerReaderOf = perProfile(
  ({ packs, settings }) => new AnswerReader(packs, settings.agent.name),
);
