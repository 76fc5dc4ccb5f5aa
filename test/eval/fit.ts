import type { ToneWeights } from '../../config/pack';
import { softmax } from '../../src/reflex/words/tone-model';

export interface Example {
  features: string[];
  label: string;
  weight: number;
}

/** A rarer feature would only let the model memorise its rows. */
const MIN_FEATURE_ROWS = 3;
const STEPS = 200;
const LEARNING_RATE = 0.5;
const WORD_PENALTY = 3;
/** The lexicon's cues carry over to other kinds of text better than single words do, so they may grow larger. */
const CUE_PENALTY = 0.1;

/** Logistic regression with an L2 penalty, by AdaGrad on the whole set at each step: no randomness. */
export function fit(examples: Example[], labels: string[]): ToneWeights {
  const rowCounts = new Map<string, number>();
  for (const name of examples.flatMap(({ features }) => features)) {
    rowCounts.set(name, (rowCounts.get(name) ?? 0) + 1);
  }
  const zeros = () => labels.map(() => 0);
  const names = [...rowCounts].flatMap(([name, rows]) => (rows >= MIN_FEATURE_ROWS ? name : [])).sort();
  const model = new Map(names.map((name) => [name, { weights: zeros(), slopes: zeros(), squares: zeros() }]));
  const rows = examples.map(({ features, label, weight }) => ({
    active: features.flatMap((name) => model.get(name) ?? []),
    truth: labels.indexOf(label),
    weight,
  }));

  for (let step = 0; step < STEPS; step++) {
    for (const { active, truth, weight } of rows) {
      const scores = labels.map((_, label) => active.reduce((sum, { weights }) => sum + weights[label]!, 0));
      for (const [label, probability] of softmax(scores).entries()) {
        const error = weight * (probability - (label === truth ? 1 : 0));
        for (const { slopes } of active) slopes[label]! += error;
      }
    }
    for (const [name, { weights, slopes, squares }] of model) {
      const penalty = name.startsWith('@') ? CUE_PENALTY : WORD_PENALTY;
      for (const label of labels.keys()) {
        const slope = slopes[label]! + penalty * weights[label]!;
        squares[label]! += slope ** 2;
        weights[label]! -= (LEARNING_RATE * slope) / Math.sqrt(squares[label]! + 1e-8);
        slopes[label] = 0;
      }
    }
  }
  const round = (weight: number) => Math.round(weight * 100) / 100;
  return {
    labels,
    features: Object.fromEntries([...model].map(([name, { weights }]) => [name, weights.map(round)])),
  };
}
