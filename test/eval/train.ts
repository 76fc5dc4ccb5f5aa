// npm run train -- DIR: fits the English tone model to DIR/tone.jsonl and the project's own sentences.
// The held-out rows of the first are left out. There is no randomness, so the same rows give the same file.
import 'reflect-metadata';
import { existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { loadPacks } from '../../config/packs';
import { gatherEvidence, lexiconOf } from '../../src/reflex/words/cues';
import { featuresOf } from '../../src/reflex/words/tone-model';
import { utterancesTo } from '../../src/reflex/words/utterance';
import { type Example, fit } from './fit';
import { isHeldOut } from './measure';
import { LABELS, readRows } from './rows';

const WEIGHTS_FILE = join(__dirname, '../../config/languages/en.weights.json');
const OWN_SENTENCE_FILES = ['everyday', 'everyday/days'].map((name) => join(__dirname, name, 'tone.jsonl'));
/** Public data has family, work and school almost only as bad news. The project's few sentences must outweigh that. */
const OWN_SENTENCE_WEIGHT = 4;
/** Greetings are read from the pack. */
const MODEL_LABELS = ['good_news', 'bad_news', 'request', 'thanks', 'neutral'];

function examplesIn(file: string, weight: number, holdsOut: boolean): Example[] {
  const lexicon = lexiconOf(loadPacks().get('en')!);
  const hear = utterancesTo('');
  const { rows, problems } = readRows(file, LABELS.tone);
  for (const problem of problems) console.error(`Left out ${problem}`);
  return rows
    .filter(({ text, lang }) => /^en\b/i.test(lang) && !(holdsOut && isHeldOut(text)))
    .map(({ text, label }) => ({
      features: [...featuresOf(gatherEvidence(lexicon, hear(text)))],
      label: label === 'greeting' ? 'neutral' : label,
      weight,
    }));
}

function main([directory, ...extra]: string[]): string | undefined {
  if (directory === undefined || extra.length > 0) return 'Usage: npm run train -- DIR';
  const file = resolve(process.env.INIT_CWD ?? '.', directory, 'tone.jsonl');
  if (!existsSync(file)) return `There is no ${file}.`;
  const given = examplesIn(file, 1, true);
  const missing = MODEL_LABELS.filter((label) => !given.some((example) => example.label === label));
  if (missing.length > 0) return `${file} has no English rows to train on for ${missing.join(', ')}.`;

  const own = OWN_SENTENCE_FILES.flatMap((ownFile) => examplesIn(ownFile, OWN_SENTENCE_WEIGHT, false));
  const examples = [...given, ...own];
  const { labels, features } = fit(examples, MODEL_LABELS);
  // A feature a line, so that a change to the weights can be reviewed.
  const lines = Object.entries(features).map(([name, weights]) => `"${name}":${JSON.stringify(weights)}`);
  writeFileSync(WEIGHTS_FILE, `{"labels":${JSON.stringify(labels)},"features":{\n${lines.join(',\n')}\n}}\n`);
  console.log(`Wrote ${lines.length} features from ${examples.length} rows to ${WEIGHTS_FILE}`);
  return undefined;
}

const failure = main(process.argv.slice(2));
if (failure !== undefined) {
  console.error(failure);
  process.exitCode = 2;
}
