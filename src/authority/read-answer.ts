import type { ListName, Packs } from '../../config/pack';
import { perProfile } from '../agent/profile';
import { type Utterance, utterancesTo } from '../reflex/words/utterance';
import { UtteranceParser } from '../reflex/words/utterance-parser';
import { NamedActions, type PendingCall, withEchoMarked } from './named-actions';

export type Answer = 'yes' | 'no' | 'other';

/** A longer reply is not searched for the words of the call. */
const MAX_ECHO_WORDS = 100;

/**
 * Reads a reply to a request for approval. A yes needs an affirmative, with every other phrase from a closed
 * list of agreement, politeness and harmless remarks, so a new detail, a contrast or a condition makes it `other`.
 */
export class AnswerReader {
  private readonly toUtterance: (text: string) => Utterance;
  private readonly parser: UtteranceParser<ListName<'answers'>>;
  private readonly actions: NamedActions;

  constructor(packs: Packs, agentName: string) {
    this.toUtterance = utterancesTo(agentName);
    this.parser = new UtteranceParser(packs, (pack) => pack.answers);
    this.actions = new NamedActions(packs);
  }

  /**
   * @param language a BCP 47 tag.
   * @param pending with it, a yes that names some other action is `other`, and one may repeat the call's words.
   */
  read(text: string, language: string, pending?: PendingCall): Answer {
    const utterance = this.toUtterance(text);
    const answer = this.readWords(utterance, language);
    if (answer === 'no') return answer;
    if (answer === 'yes' && this.actions.fit(utterance.words, pending)) return 'yes';
    if (!pending || utterance.words.length > MAX_ECHO_WORDS) return 'other';
    const words = withEchoMarked(utterance.words, pending);
    const agrees = this.readWords({ ...utterance, words }, language) === 'yes';
    return agrees && this.actions.fit(words, pending) ? 'yes' : 'other';
  }

  private readWords({ words, emoji, question }: Utterance, language: string): Answer {
    const roles = (question ? undefined : this.parser.parse(words, language)) ?? [];
    // "No, delete it" asks for something, so the planner must read it.
    if (roles.includes('no')) return roles.includes('yes') || roles.includes('aside') ? 'other' : 'no';
    if (!roles.includes('yes')) return 'other';
    // "Yes 👎" and "ok 🤔" approve nothing.
    const all = [...roles, ...emoji.flatMap((one) => this.parser.parse([one], language) ?? [])];
    return all.includes('no') || all.includes('doubt') ? 'other' : 'yes';
  }
}

export const answerReaderOf = perProfile(
  ({ packs, settings }) => new AnswerReader(packs, settings.agent.name),
);
