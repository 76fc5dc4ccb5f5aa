import { stems } from '../lists/match-items';

/** Words that are ignored in matching, because a person says "I am" where a model may write "the user is". */
const FILLERS = new Set(
  stems(`i im ive id me mine myself we am is are was be being have has had do does that about of for in
    user person they their he his she her what where when who which fact`),
);
const NEGATION = /\b(?:not|no|never|cannot|(?:do|does|ca|wo|is|are)nt)\b|n't\b/;
const MIN_ROOT_CHARS = 5;
const MAX_ENDING_CHARS = 3;

/** Equal for facts that differ only in case, spacing, a contraction or a closing mark. */
export function factKey(fact: string): string {
  return fact
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/\bi'm\b/g, 'i am')
    .replace(/\bdon't\b/g, 'do not')
    .replace(/ ?[.!。]{1,3}$/, '');
}

export interface FactMatch {
  readonly facts: readonly string[];
  /** False if they only resemble the words, so that the person has to be asked. */
  readonly sure: boolean;
}

/** The facts that the words may mean: the same fact, or the same words, or else those that have all of them. */
export function matchFacts(words: string, facts: readonly string[], speaker: string): FactMatch {
  const name = stems(speaker);
  const rootsOf = (text: string): string[] =>
    stems(factKey(text)).filter((stem) => !FILLERS.has(stem) && !name.includes(stem));
  const wanted = rootsOf(words);
  const shared = (fact: string): number => {
    const present = rootsOf(fact);
    return wanted.filter((root) => present.some((other) => sameRoot(root, other))).length;
  };
  const hasAll = (fact: string): boolean =>
    wanted.length > 0 && shared(fact) === wanted.length && !saysOtherwise(factKey(fact), factKey(words));
  const tests: ((fact: string) => boolean)[] = [
    (fact) => factKey(fact) === factKey(words),
    // One word names a topic, and every fact on that topic is a candidate.
    (fact) => hasAll(fact) && rootsOf(fact).length === wanted.length && stems(words).length > 1,
    hasAll,
  ];
  for (const test of tests) {
    const matches = facts.filter(test);
    if (matches.length > 0) return { facts: matches, sure: true };
  }
  const most = Math.max(1, ...facts.map(shared));
  return { facts: facts.filter((fact) => shared(fact) === most), sure: false };
}

/** "I like tea" means neither "I do not like tea" nor "my sister likes tea". */
function saysOtherwise(fact: string, words: string): boolean {
  return words.startsWith('i ') && (NEGATION.test(fact) !== NEGATION.test(words) || fact.startsWith('my '));
}

/** "Allergy" finds "allergic". */
function sameRoot(one: string, other: string): boolean {
  const [short, long] = one.length <= other.length ? [one, other] : [other, one];
  if (short.length < MIN_ROOT_CHARS || /\d/.test(long)) return short === long;
  return long.startsWith(short) && long.length - short.length <= MAX_ENDING_CHARS;
}
