import type { ListName } from '../../../config/pack';
import type { Grammar, Match } from './grammar';
import type { Utterance, Word } from './utterance';

export type CueList = ListName<'tone'>;

/**
 * What the lexicon found. Beside its lists: "not happy" is `not_good`, "not worried" is `not_bad`, and bad news
 * that comes after a "but" is also `bad_after_all`.
 */
export type Cue = Exclude<CueList, 'idiom'> | 'not_good' | 'not_bad' | 'bad_after_all';

export interface Evidence {
  readonly words: readonly Word[];
  readonly cues: ReadonlySet<Cue>;
}

/** How many words may lie between a negation and what it negates, within one clause: "not at all happy". */
const NEGATION_REACH_WORDS = 3;
const HIDES_NOTHING: readonly CueList[] = ['request', 'caution', 'pleasant', 'relief', 'twist', 'hedge'];
const NEGATED: Partial<Record<Cue, Cue>> = {
  good: 'not_good',
  pleasant: 'not_good',
  relief: 'not_good',
  bad: 'not_bad',
};

export function gatherEvidence(lexicon: Grammar<CueList>, utterance: Utterance): Evidence {
  const words = lexicon.spell(utterance.words);
  const cues = new Set<Cue>();
  let negation: Match<CueList> | undefined;

  for (const match of outermost(lexicon.find(words))) {
    const { role, start } = match;
    if (role === 'idiom' || (role === 'request' && words[start - 1]?.closes === false)) continue;
    note(cues, negation && reaches(negation, start, words) ? (NEGATED[role] ?? role) : role);
    if (role === 'negation') negation = match;
  }
  if (cues.has('death') || cues.has('bad_after_all')) cues.delete('good');
  // An emoji can hold back a cheer, but causes no reaction.
  if (lexicon.find(utterance.emoji).length > 0) cues.add('caution');
  return { words, cues };
}

/**
 * Order matters. What follows a contrast is the point: "I was so excited, but it fell through". A twist casts
 * doubt on the good news before it, and a hedge on the good news after it: "I thought I had won".
 */
function note(cues: Set<Cue>, cue: Cue): void {
  if (cue === 'contrast') {
    cues.delete('bad');
    cues.delete('not_good');
  } else if (cue === 'good' || cue === 'pleasant' || cue === 'relief') {
    if (cue === 'good') cues.delete('twist');
    if (cue !== 'relief' && cues.has('hedge')) cues.add('caution');
    cues.delete('bad_after_all');
  } else if ((cue === 'bad' || cue === 'not_good') && cues.has('contrast')) {
    cues.add('bad_after_all');
  }
  cues.add(cue);
}

function reaches({ end }: Match<CueList>, at: number, words: readonly Word[]): boolean {
  if (at < end || at - end > NEGATION_REACH_WORDS) return false;
  return !words.slice(end - 1, at).some(({ closes }) => closes);
}

/** Drops what lies inside a longer cue: "can't wait" has no negation, and "cancer free" no illness. */
function outermost(matches: readonly Match<CueList>[]): Match<CueList>[] {
  const kept: Match<CueList>[] = [];
  let cover = { start: 0, end: 0 };
  for (const match of matches.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const inside = match.end <= cover.end && match.end - match.start < cover.end - cover.start;
    if (!inside) kept.push(match);
    if (match.end > cover.end && !HIDES_NOTHING.includes(match.role)) cover = match;
  }
  return kept;
}
