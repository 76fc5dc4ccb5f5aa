import type { ListName } from '../../../config/pack';
import type { Grammar, Match } from './grammar';
import type { Utterance, Word } from './utterance';

export type CueList = ListName<'tone'>;

/** What the lexicon found. A negated feeling is a cue of its own: "not happy" is `not_good`. */
export type Cue = Exclude<CueList, 'idiom'> | 'not_good' | 'not_bad' | 'bad_after_all';

export interface Evidence {
  readonly words: readonly Word[];
  readonly cues: ReadonlySet<Cue>;
}

/** How far back a negation reaches, within its clause: "not at all very happy". */
const NEGATION_REACH_WORDS = 3;

export function gatherEvidence(lexicon: Grammar<CueList>, utterance: Utterance): Evidence {
  const words = lexicon.spell(utterance.words);
  const matches = outermost(lexicon.find(words));
  const cues = new Set<Cue>();
  let negationEnd = -Infinity;
  let turned = false;

  for (const { role, start, end } of matches) {
    const negated =
      start >= negationEnd &&
      start - negationEnd <= NEGATION_REACH_WORDS &&
      joined(words, negationEnd, start);
    if (role === 'negation') negationEnd = end;
    if (role === 'contrast') turned = true;
    if (role === 'idiom' || (role === 'request' && !opensClause(words, start))) continue;
    const cue = negated && (role === 'good' || role === 'bad') ? (`not_${role}` as const) : role;
    cues.add(cue);
    // What follows "but" is the point: "I was so excited, but it fell through".
    if (turned && (cue === 'bad' || cue === 'not_good')) cues.add('bad_after_all');
    if (cue === 'good' || cue === 'relief') cues.delete('bad_after_all');
  }
  // An emoji can hold a reaction back, but cannot cause one.
  if (lexicon.find(utterance.emoji).length > 0) cues.add('caution');
  return { words, cues };
}

/** Drops what lies inside a longer cue: "can't wait" has no negation, and "cancer free" no illness. */
function outermost(matches: readonly Match<CueList>[]): Match<CueList>[] {
  const kept: Match<CueList>[] = [];
  let cover = { start: 0, end: 0 };
  for (const match of matches.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const inside = match.end <= cover.end && match.end - match.start < cover.end - cover.start;
    if (!inside) kept.push(match);
    if (match.end > cover.end && match.role !== 'request' && match.role !== 'caution') cover = match;
  }
  return kept;
}

function joined(words: readonly Word[], from: number, to: number): boolean {
  return !words.slice(from - 1, to).some(({ closes }) => closes);
}

function opensClause(words: readonly Word[], at: number): boolean {
  return words[at - 1]?.closes ?? true;
}
