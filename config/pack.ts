import type { Pattern } from './pattern';
import type { SentenceTable } from './sentences';

/**
 * The lists that a language pack can hold, by section. Their order matters: when a whole text is parsed, a phrase
 * that is in several lists of a section belongs to the first.
 */
export const LISTS = {
  /** What the reflex lane says, word for word. Every other section holds patterns. */
  phrases: ['good_news', 'bad_news', 'request', 'filler', 'pause', 'cancel'],
  words: [
    'hesitation', // Skipped inside a phrase: "um".
    'ambiguous', // Control words and answers that count only in this language: Spanish "para".
    'misspelt', // Words that are still recognised with a typo of one letter.
  ],
  control: [
    'resume',
    'pause',
    'cancel',
    'agreement', // A backchannel that could also answer a question: "yeah".
    'backchannel', // One that could not: "mm-hm".
    'unless_asked', // A backchannel that is a message when it has a question mark: "huh".
    'padding', // May stand beside any of the above: "well".
    'lead', // May stand only beside a resume, a pause or a cancel: "can you".
  ],
  /** Replies to an approval question. */
  answers: [
    'doubt', // May stand only beside a no: "sorry".
    'no',
    'yes',
    'padding', // May stand beside either: "thanks".
    'aside', // Only beside a yes: "delete it". `thecall` and `theverb` match the pending call's description and verb.
  ],
  /** Words that name an action, in a reply or a skill's id. An `idiom` hides those inside it: "in order". */
  actions: ['add', 'book', 'pay', 'send', 'play', 'change', 'remove', 'clear', 'undo', 'idiom'],
  /** A text made only of these gets no reaction. */
  courtesy: ['thanks', 'greeting', 'padding'],
  /** "Are you still there?", and what may stand beside it. */
  presence: ['question', 'padding'],
  /** Single words that show whether a message in a group calls someone by name. */
  address: [
    'you', // In lower case after "Carla,", it shows that Carla is spoken to.
    'not_a_name', // May open a sentence before a comma: "Also, can you add eggs?"
    'and', // Before a name, it is no greeting: "and Bo too".
  ],
  self_harm: [
    'phrase', // Counts under any language tag.
    'ambiguous', // Counts only in this language.
    'idiom', // A figure of speech that hides the phrase inside it.
  ],
  /** Cues for the tone. In a language with no weights, which is any but English, only `request` counts. */
  tone: [
    'good',
    'pleasant', // Weaker than `good`.
    'relief', // The trouble has ended, which holds back sympathy.
    'bad',
    'death',
    'request', // Counts only at the start of a clause.
    'deed', // The verb of an everyday event: "went".
    'treat', // What makes that event pleasant: "beach".
    'plain', // Other words that are harmless in such an event.
    'writer', // "I" and "we".
    'joiner', // Starts another clause.
    'glad', // Allows a cheer despite a negation or a contrast: "I'm so glad".
    'dear', // People whose mention cancels `glad`, unless they are shown to be `alive`.
    'someone', // "He" and "she", who hold back a cheer unless they are shown to be `alive`.
    'alive',
    'idiom', // Hides the cues inside it: "dying to".
    'negation', // "not".
    'contrast', // "but".
    'twist', // Holds back a cheer for the news before it: "and then".
    'hedge', // Holds back a cheer for the news after it: "I thought".
    'caution', // Always holds back a cheer.
    'unease', // Holds back a cheer, unless the text has `glad` or ends on good news.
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
  readonly address: Lists<'address', Pattern>;
  readonly self_harm: Lists<'self_harm', Pattern>;
  readonly tone: Lists<'tone', Pattern>;
  readonly sentences: SentenceTable;
  /** Without weights, no feeling is read. */
  readonly weights: ToneWeights | undefined;
}

/** By language tag, in lower case. */
export type Packs = ReadonlyMap<string, Pack>;
