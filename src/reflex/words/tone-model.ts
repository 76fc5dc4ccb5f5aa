import type { ToneWeights } from '../../../config/pack';
import type { Evidence } from './cues';

/** Words, pairs of words, the opening word and the lexicon's cues. Training uses the same function. */
export function featuresOf({ words, cues, unfamiliar }: Evidence): Set<string> {
  const features = new Set(['@bias']);
  // Cues get separate weights in an account of an event that names no feeling, where they mean something different.
  const isAccount = cues.has('deed') && !cues.has('good') && !cues.has('bad');
  for (const cue of cues) features.add(isAccount ? `@deed ${cue}` : `@${cue}`);
  if (isAccount) features.add(`@strange ${Math.min(unfamiliar.length, 3)}`);
  let previous = '^';
  for (const { text } of words) {
    const word = /^\d/.test(text) ? '0' : text;
    features.add(word).add(`${previous} ${word}`);
    previous = word;
  }
  return features;
}

export function softmax(scores: readonly number[]): number[] {
  const top = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - top));
  const total = odds.reduce((sum, value) => sum + value);
  return odds.map((value) => value / total);
}

/** Below this share of known words, the text is probably in some other language. */
const MIN_KNOWN_SHARE = 0.3;

/** Multinomial logistic regression. `npm run train` makes its weights. */
export class ToneModel {
  private readonly labels: readonly string[];
  private readonly weights: ReadonlyMap<string, readonly number[]>;

  constructor({ labels, features }: ToneWeights) {
    this.labels = labels;
    this.weights = new Map(Object.entries(features));
  }

  /** The probability of each label. All are 0 for a text that the model cannot read. */
  predict(evidence: Evidence): (label: string) => number {
    const known = evidence.words.filter(({ text }) => this.weights.has(text)).length;
    if (evidence.cues.size === 0 && known <= evidence.words.length * MIN_KNOWN_SHARE) return () => 0;

    const scores = this.labels.map(() => 0);
    for (const feature of featuresOf(evidence)) {
      this.weights.get(feature)?.forEach((weight, label) => (scores[label] = (scores[label] ?? 0) + weight));
    }
    const probabilities = softmax(scores);
    return (label) => probabilities[this.labels.indexOf(label)] ?? 0;
  }
}
