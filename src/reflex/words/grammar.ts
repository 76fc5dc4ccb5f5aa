import type { Pattern } from '../../../config/pattern';
import { type Word, wordsOf } from './utterance';

/** A phrase from the list `role`, at the words from `start` up to, but not including, `end`. */
export interface Match<Role> {
  readonly role: Role;
  readonly start: number;
  readonly end: number;
}

interface State<Role> {
  readonly next: Map<string, State<Role>[]>;
  /** The lists that have a phrase ending here. */
  readonly roles: Role[];
}

/**
 * In a pattern, `don't!` is "don't" with punctuation or nothing after it. No phrase runs on past such a word,
 * so "don't, stop" is never read as "don't stop".
 */
const CLOSED = '!';

/**
 * Named lists of phrases, compiled to one automaton over words. It has no loops, so the work at each word
 * is bounded by the pack, and a text is read in linear time.
 */
export class Grammar<Role extends string> {
  private readonly start = newState<Role>();
  private readonly vocabulary = new Set<string>();
  /** Known words, by their spelling with no letter doubled. */
  private readonly bySkeleton = new Map<string, string[]>();
  /** Words that some pattern marks as `CLOSED`. */
  private readonly closers = new Set<string>();
  private readonly ranks: readonly Role[];

  /** A phrase that is in several lists belongs to the first. */
  constructor(lists: Readonly<Record<Role, readonly Pattern[]>>) {
    this.ranks = Object.keys(lists) as Role[];
    for (const role of this.ranks) {
      const end = newState<Role>();
      end.roles.push(role);
      for (const pattern of lists[role]) this.link(this.start, pattern, end);
    }
  }

  knows({ text }: Word): boolean {
    return this.vocabulary.has(this.unstretch(text));
  }

  /** The words as this grammar spells them: "stoooop stop" is "stop", and "wait a, wait a sec" is "wait a sec". */
  spell(words: readonly Word[]): Word[] {
    const spelt: Word[] = [];
    for (const { text, closes } of words) {
      const word = this.unstretch(text);
      if (spelt.at(-1)?.text === word) spelt.pop();
      spelt.push({ text: word, closes });
      if (endsInRestart(spelt)) spelt.splice(-4, 2);
    }
    return spelt;
  }

  /** Every phrase that occurs in the words, overlapping or not, in order of their starts. */
  find(words: readonly Word[]): Match<Role>[] {
    const matches: Match<Role>[] = [];
    words.forEach(({ text }, start) => {
      if (this.start.next.has(text) || this.closers.has(text)) matches.push(...this.matchesAt(words, start));
    });
    return matches;
  }

  /** The fewest phrases that make up all of the words, or undefined if some word is left over. */
  cover(words: readonly Word[]): Match<Role>[] | undefined {
    const best = new Map<number, { count: number; last?: Match<Role> }>([[0, { count: 0 }]]);
    for (let start = 0; start < words.length; start++) {
      const soFar = best.get(start);
      if (!soFar) continue;
      const count = soFar.count + 1;
      for (const last of this.matchesAt(words, start)) {
        if (count < (best.get(last.end)?.count ?? Infinity)) best.set(last.end, { count, last });
      }
    }
    if (!best.has(words.length)) return undefined;
    const phrases: Match<Role>[] = [];
    for (let last = best.get(words.length)?.last; last; last = best.get(last.start)?.last) phrases.push(last);
    return phrases.reverse();
  }

  private matchesAt(words: readonly Word[], start: number): Match<Role>[] {
    const matches: Match<Role>[] = [];
    let states = [this.start];
    for (let at = start; states.length > 0; at++) {
      const word = words[at];
      if (!word) break;
      const closed = word.closes && this.closers.has(word.text);
      states = step(states, closed ? [word.text, word.text + CLOSED] : [word.text]);
      const ended = states.filter(({ roles }) => roles.length > 0);
      for (const role of ended.length > 0 ? this.ranks : []) {
        if (ended.some(({ roles }) => roles.includes(role))) matches.push({ role, start, end: at + 1 });
      }
      if (closed) break;
    }
    return matches;
  }

  private unstretch(text: string): string {
    if (this.vocabulary.has(text) || !/(\p{L})\1/u.test(text)) return text;
    // The longest that fits: "gooood" is "good", not "god".
    return this.bySkeleton.get(skeletonOf(text))?.find(({ length }) => length < text.length) ?? text;
  }

  /** Builds from the last word to the first, so that `to` is complete when an optional part copies it. */
  private link(from: State<Role>, pattern: Pattern, to: State<Role>): void {
    switch (pattern.kind) {
      case 'choice':
        for (const option of pattern.options) this.link(from, option, to);
        return;
      case 'sequence':
        if (pattern.parts.length === 0) copy(to, from);
        chain(from, pattern.parts, to, (before, part, after) => this.link(before, part, after));
        return;
      case 'word':
        chain(from, this.learn(pattern.text), to, (before, word, after) => addEdge(before, word, after));
    }
  }

  private learn(text: string): string[] {
    const words = wordsOf(text);
    for (const word of words.filter((candidate) => !this.vocabulary.has(candidate))) {
      this.vocabulary.add(word);
      const alike = [word, ...(this.bySkeleton.get(skeletonOf(word)) ?? [])];
      this.bySkeleton.set(
        skeletonOf(word),
        alike.sort((a, b) => b.length - a.length),
      );
    }
    if (!text.endsWith(CLOSED)) return words;
    const last = words.pop() ?? '';
    this.closers.add(last);
    return [...words, last + CLOSED];
  }
}

/** Every word that a pattern can match, for a list of single words. */
export function wordsIn(pattern: Pattern): string[] {
  if (pattern.kind === 'word') return wordsOf(pattern.text);
  return (pattern.kind === 'choice' ? pattern.options : pattern.parts).flatMap(wordsIn);
}

function newState<Role>(): State<Role> {
  return { next: new Map(), roles: [] };
}

function chain<Role, Part>(
  from: State<Role>,
  parts: readonly Part[],
  to: State<Role>,
  link: (before: State<Role>, part: Part, after: State<Role>) => void,
): void {
  parts.reduceRight((after, part, index) => {
    const before = index === 0 ? from : newState<Role>();
    link(before, part, after);
    return before;
  }, to);
}

function addEdge<Role>(from: State<Role>, word: string, to: State<Role>): void {
  const targets = from.next.get(word);
  if (!targets) from.next.set(word, [to]);
  else if (!targets.includes(to)) targets.push(to);
}

function copy<Role>(source: State<Role>, target: State<Role>): void {
  target.roles.push(...source.roles);
  for (const [word, states] of source.next) for (const state of states) addEdge(target, word, state);
}

function step<Role>(states: readonly State<Role>[], words: readonly string[]): State<Role>[] {
  const reached = new Set<State<Role>>();
  for (const { next } of states) {
    for (const word of words) for (const state of next.get(word) ?? []) reached.add(state);
  }
  return [...reached];
}

/** Whether the last two words repeat the two before them, as when a speaker starts again. */
function endsInRestart(words: readonly Word[]): boolean {
  return (
    words.length >= 4 &&
    words.at(-1)?.text === words.at(-3)?.text &&
    words.at(-2)?.text === words.at(-4)?.text
  );
}

function skeletonOf(word: string): string {
  return word.replace(/(\p{L})\1+/gu, '$1');
}
