import { LISTS, type ListName, type Lists, type Packs } from '../../config/pack';
import type { Pattern } from '../../config/pattern';
import { Grammar } from '../reflex/words/grammar';
import { type Word, wordsOf } from '../reflex/words/utterance';

type Action = ListName<'actions'>;

/** The call that a reply is about. */
export interface PendingCall {
  readonly skillId: string;
  /** The call in plain words, as the question gave it. */
  readonly action: string;
}

/** If a skill's id has one of these verbs, its other words are objects: `delete_booking` does not book. */
const ALTERING: readonly Action[] = ['change', 'remove', 'clear', 'undo'];
/** In a pack's patterns, these words stand for the pending call said back in full, and for its verb. */
const THE_CALL = 'thecall';
const THE_VERB = 'theverb';

/** Compares the action that a reply names, as in "yes, delete it", with what the pending call does. */
export class NamedActions {
  private readonly verbs: Grammar<Action>;

  /** All packs are read at once: a skill's id is in English, whatever the reply is in. */
  constructor(packs: Packs) {
    const lists = LISTS.actions.map((name) => [
      name,
      [...packs.values()].flatMap(({ actions }) => actions[name]),
    ]);
    this.verbs = new Grammar(Object.fromEntries(lists) as Lists<'actions', Pattern>);
  }

  /**
   * Whether the call is known to do every action that the words name.
   * With no call to compare, only "yes, change it" is ruled out, as it is usually a correction.
   */
  fit(words: readonly Word[], call: PendingCall | undefined): boolean {
    const done = call ? this.doneBy(call) : LISTS.actions.filter((action) => action !== 'change');
    const found = this.verbs.find(this.verbs.spell(words));
    const idioms = found.filter(({ role }) => role === 'idiom');
    const named = found.filter(
      (match) => !idioms.some(({ start, end }) => start <= match.start && match.end <= end),
    );
    // The longest phrase at a word decides: "delete the list" is more than "delete".
    return named.every(({ start }) => {
      const here = named.filter((match) => match.start === start);
      const longest = Math.max(...here.map(({ end }) => end));
      return here.some(({ role, end }) => end === longest && done.includes(role));
    });
  }

  private doneBy({ skillId, action }: PendingCall): Action[] {
    // The rest of a description holds the arguments, which can say anything.
    const named = [idWords(skillId), wordsOf(action).slice(0, 1)]
      .flatMap((words) => this.verbs.find(words.map((text) => ({ text, closes: false }))))
      .map(({ role }) => role);
    const altering = named.filter((role) => ALTERING.includes(role));
    if (altering.includes('clear')) altering.push('remove');
    return altering.length > 0 ? altering : named;
  }
}

/** The words, with the call's own description or verb replaced by the word that stands for it in the packs. */
export function withEchoMarked(words: readonly Word[], { skillId, action }: PendingCall): Word[] {
  const described = wordsOf(action);
  const start = words.findIndex((_, from) => described.every((text, at) => words[from + at]?.text === text));
  if (start >= 0 && described.length > 1) {
    return words.toSpliced(start, described.length, { text: THE_CALL, closes: true });
  }
  const verbs = [described[0], idWords(skillId.slice(skillId.lastIndexOf('.') + 1))[0]];
  return words.map((word) => (verbs.includes(word.text) ? { ...word, text: THE_VERB } : word));
}

function idWords(skillId: string): string[] {
  return wordsOf(skillId.replace(/([a-z])([A-Z])/g, '$1 $2'));
}
