import type { ListName, Pack } from '../../../config/pack';
import { Grammar, type Match } from './grammar';
import type { Utterance, Word } from './utterance';

type CueList = Exclude<ListName<'tone'>, 'plain'>;

export interface Lexicon {
  readonly cues: Grammar<CueList>;
  /** Knows the words that an everyday event may be told in. */
  readonly everyday: Grammar<'deed' | 'treat' | 'plain'>;
}

export function lexiconOf({ tone: { plain, ...cues } }: Pack): Lexicon {
  return { cues: new Grammar(cues), everyday: new Grammar({ deed: cues.deed, treat: cues.treat, plain }) };
}

/**
 * What the lexicon found: one of the pack's tone lists, or a cue that is derived from them. The trained weights are
 * keyed by these names, so a change to them needs `npm run train`.
 */
export type Cue =
  | Exclude<CueList, 'idiom'>
  | 'not_good' // "not happy"
  | 'not_bad' // "not worried"
  | 'bad_after_all' // Bad news after a "but".
  | 'hedged' // Good news after a `hedge`.
  | 'event' // A `deed` with a `treat`: "we went to the beach".
  | 'simple' // An `event` that is the writer's own, in one clause.
  | 'ends_well'; // A good or pleasant word follows the last of the `REVERSALS`.

export interface Evidence {
  readonly words: readonly Word[];
  readonly cues: ReadonlySet<Cue>;
  /** In a text with a `deed`, the words that are not known to be harmless. */
  readonly unfamiliar: readonly string[];
}

/** How many words may lie between a negation and what it negates, within one clause: "not at all happy". */
const NEGATION_REACH_WORDS = 3;
/** A shorter cue inside one of these still counts. */
const HIDES_NOTHING: readonly CueList[] = [
  ...(['request', 'caution', 'pleasant', 'relief', 'twist', 'hedge', 'unease'] as const),
  ...(['deed', 'treat', 'writer', 'joiner', 'glad', 'dear', 'someone', 'alive'] as const),
];
/** Cues that can reverse the meaning of good news. */
const REVERSALS: readonly CueList[] = ['negation', 'contrast', 'twist', 'hedge', 'unease'];
const NEGATED: Partial<Record<Cue, Cue>> = {
  good: 'not_good',
  pleasant: 'not_good',
  relief: 'not_good',
  bad: 'not_bad',
};

export function gatherEvidence({ cues: lexicon, everyday }: Lexicon, utterance: Utterance): Evidence {
  const words = lexicon.spell(utterance.words);
  const cues = new Set<Cue>();
  let negation: Match<CueList> | undefined;

  const matches = outermost(lexicon.find(words));
  for (const match of matches) {
    const { role, start } = match;
    if (role === 'idiom' || (role === 'request' && words[start - 1]?.closes === false)) continue;
    note(cues, negation && reaches(negation, start, words) ? (NEGATED[role] ?? role) : role);
    if (role === 'negation') negation = match;
  }
  if (endsWell(matches, words)) cues.add('ends_well');
  combine(cues);
  const unfamiliar = cues.has('deed')
    ? words.flatMap(({ text }) => (isPlain(everyday, text) ? [] : text))
    : [];
  // An emoji can hold back a cheer, but causes no reaction.
  if (lexicon.find(utterance.emoji).length > 0) cues.add('caution');
  return { words, cues, unfamiliar };
}

/** Resolves the cues that only matter together. Those that it deletes are not features of the model. */
function combine(cues: Set<Cue>): void {
  if (cues.has('death') || cues.has('bad_after_all')) cues.delete('good');
  // "I'm glad I could be there" is also said of a parent's last days.
  if (cues.delete('dear') && !cues.has('alive')) {
    cues.delete('glad');
    cues.delete('ends_well');
  }
  // "He" or "she" may be someone who has died, unless the text shows them alive.
  if (cues.delete('someone') && !cues.has('alive')) cues.add('caution');
  if (cues.delete('treat') && cues.has('deed')) cues.add('event');
  const [writer, joiner] = [cues.delete('writer'), cues.delete('joiner')];
  if (cues.has('event') && writer && !joiner) cues.add('simple');
}

/** A reversal reaches to the end of its clause: "I hope I got the job" does not end well. */
function endsWell(matches: readonly Match<CueList>[], words: readonly Word[]): boolean {
  const glad = matches.findLast(({ role }) => role === 'good' || role === 'pleasant');
  const reversal = matches.findLast(({ role }) => REVERSALS.includes(role));
  if (!glad || !reversal || reversal.end > glad.start) return false;
  return (
    reversal.role === 'contrast' || words.slice(reversal.end - 1, glad.start).some(({ closes }) => closes)
  );
}

function isPlain(everyday: Lexicon['everyday'], word: string): boolean {
  return (
    /^\d/.test(word) || [word, word.replace(/s$/, '')].some((text) => everyday.knows({ text, closes: false }))
  );
}

/**
 * Order matters. What follows a contrast is the point: "I was so excited, but it fell through". A twist casts
 * doubt on the good news before it, and a hedge on the good news after it: "I thought I had won".
 */
function note(cues: Set<Cue>, cue: Cue): void {
  if (cue === 'contrast') {
    // "I lost my job, but I'm excited" gets neither sympathy nor a cheer.
    if (cues.delete('bad')) cues.add('caution');
    cues.delete('not_good');
    cues.delete('glad');
  } else if (cue === 'good' || cue === 'pleasant' || cue === 'relief') {
    if (cue === 'good') cues.delete('twist');
    if (cue !== 'relief' && cues.has('hedge')) cues.add('hedged');
    cues.delete('bad_after_all');
  } else if ((cue === 'bad' || cue === 'not_good') && cues.has('contrast')) {
    cues.add('bad_after_all');
  }
  // "I was tired, so I took a nap" ends well. "I went to the beach and got stung" does not.
  if (cue === 'bad' || cue === 'not_good') cues.delete('deed');
  // What follows the "and" is more of the same: "we had soup and a cake".
  if (cue === 'treat') cues.delete('twist');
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
