// npm run eval -- DIR [--held-out]: scores labelled files. docs/reflex.md gives their format, and rows.ts their labels.
// when.jsonl is described in when.ts, and is scored whole even with --held-out.
import 'reflect-metadata';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { readSettings } from '../../config/read-settings';
import { StartError } from '../../config/settings';
import { type FileScore, KNOWN_FILES, evaluate, meetsGoal } from './evaluate';
import type { Measure } from './measure';
import { reportTiming } from './timing';

const USAGE = `Usage: npm run eval -- DIR [--held-out]\nDIR holds any of ${KNOWN_FILES.join(', ')}.`;
const MAX_PROBLEMS_SHOWN = 20;
const EXIT = { met: 0, missed: 1, badInput: 2 };

const percent = (fraction: number) => `${Number((fraction * 100).toFixed(2))}%`;

function describe(measure: Measure): string {
  const { name, count, total, goal } = measure;
  const figures = `${name.padEnd(50)}${percent(count / total).padStart(7)} ${`${count}/${total}`.padStart(12)}`;
  if (!goal) return figures;
  const bound = 'atMost' in goal ? `at most ${percent(goal.atMost)}` : `at least ${percent(goal.atLeast)}`;
  return `${figures}  ${bound.padEnd(14)} ${meetsGoal(measure) ? 'met' : 'MISSED'}`;
}

function print({ file, rows, measures, problems }: FileScore): void {
  console.log(`${file}: ${rows} rows${problems.length > 0 ? `, and ${problems.length} left out` : ''}`);
  for (const measure of measures) console.log(`  ${describe(measure)}`);
  for (const problem of problems.slice(0, MAX_PROBLEMS_SHOWN)) console.error(`  Left out ${problem}`);
  if (problems.length > MAX_PROBLEMS_SHOWN)
    console.error(`  …and ${problems.length - MAX_PROBLEMS_SHOWN} more`);
  console.log();
}

function refuse(reason: string): number {
  console.error(reason);
  return EXIT.badInput;
}

function main(args: string[]): number {
  const [given, ...extra] = args.filter((arg) => arg !== '--held-out');
  if (given === undefined || given.startsWith('-') || extra.length > 0) return refuse(USAGE);
  // npm runs a script from the project's root, wherever the command was typed.
  const directory = resolve(process.env.INIT_CWD ?? '.', given);
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    return refuse(`${directory} is not a directory.\n${USAGE}`);
  }

  const { scores, utterances, reader } = evaluate(directory, readSettings(), args.includes('--held-out'));
  scores.forEach(print);
  const measures = scores.flatMap((score) => score.measures);
  if (measures.length === 0) return refuse(`${directory} has no rows to score.\n${USAGE}`);
  if (utterances.length > 0) {
    console.log('Time to read control and tone');
    for (const line of reportTiming(utterances, (text, lang) => reader.read(text, lang)))
      console.log(`  ${line}`);
  }
  if (scores.some(({ problems }) => problems.length > 0)) return EXIT.badInput;
  return measures.every(meetsGoal) ? EXIT.met : EXIT.missed;
}

try {
  process.exitCode = main(process.argv.slice(2));
} catch (error) {
  console.error(error instanceof StartError ? error.problems.join('\n') : error);
  process.exitCode = EXIT.badInput;
}
