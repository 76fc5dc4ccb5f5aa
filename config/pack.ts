import type { Pattern } from './pattern';
import type { SentenceTable } from './sentences';

/** The lists that a language pack can hold, by section. docs/reflex.md says what each is for. */
export const LISTS = {
  phrases: ['good_news', 'bad_news', 'request', 'filler', 'pause', 'cancel'],
  words: ['hesitation', 'ambiguous', 'misspelt'],
  control: ['resume', 'pause', 'cancel', 'agreement', 'backchannel', 'unless_asked', 'padding', 'lead'],
  answers: ['doubt', 'no', 'yes', 'padding', 'aside'],
  actions: ['add', 'book', 'pay', 'send', 'play', 'change', 'remove', 'clear', 'undo', 'idiom'],
  courtesy: ['thanks', 'greeting', 'padding'],
  presence: ['question', 'padding'],
  self_harm: ['phrase', 'ambiguous', 'idiom'],
  tone: [
    ...['good', 'pleasant', 'relief', 'bad', 'death', 'request'],
    ...['deed', 'treat', 'plain', 'writer', 'joiner', 'glad', 'dear', 'someone', 'alive'],
    ...['idiom', 'negation', 'contrast', 'twist', 'hedge', 'caution', 'unease'],
  ],
} as const;

export type SectionName = keyof typeof LISTS;
export type ListName<Section extends SectionName> = (typeof LISTS)[Section][number];
export type Lists<Section extends SectionName, Entry> = Readonly<Record<ListName<Section>, readonly Entry[]>>;

/** A linear model: for each feature, a weight for each of `labels`. */
export interface ToneWeights {
  readonly labels: readonly string[];
  readonly features: Readonly<Record<string, readonly number[]>>;
}

/** One language, checked and parsed. A list that its files leave out is empty. */
export interface Pack {
  readonly phrases: Lists<'phrases', string>;
  readonly words: Lists<'words', Pattern>;
  readonly control: Lists<'control', Pattern>;
  readonly answers: Lists<'answers', Pattern>;
  readonly actions: Lists<'actions', Pattern>;
  readonly courtesy: Lists<'courtesy', Pattern>;
  readonly presence: Lists<'presence', Pattern>;
  readonly self_harm: Lists<'self_harm', Pattern>;
  readonly tone: Lists<'tone', Pattern>;
  readonly sentences: SentenceTable;
  /** Without weights, no feeling is read. */
  readonly weights: ToneWeights | undefined;
}

/** By language tag, in lower case. */
export type Packs = ReadonlyMap<string, Pack>;
