import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadPacks } from '../../config/packs';
import type { Settings } from '../../config/settings';
import { AnswerReader } from '../../src/authority/read-answer';
import { MessageReader } from '../../src/reflex/words/message-reader';
import { type Measure, isHeldOut } from './measure';
import { scorePlanner } from './planner';
import { scoreAnswers, scoreControl, scoreTone } from './readings';
import { LABELS, type Row, readLines, readRows } from './rows';
import { checkWhen, scoreWhen } from './when';

export const KNOWN_FILES = [...Object.keys(LABELS), 'when'].map((name) => `${name}.jsonl`);

export interface FileScore {
  file: string;
  rows: number;
  /** Only those that had rows to measure. */
  measures: Measure[];
  /** One for each line that was left out. */
  problems: string[];
}

interface Evaluation {
  scores: FileScore[];
  /** The utterances that were scored, and the reader that read them. */
  utterances: Row[];
  reader: MessageReader;
}

/**
 * Scores whichever known files the directory holds, as a server with these settings would read them.
 * @throws StartError if the settings name a bad pack.
 */
export function evaluate(directory: string, settings: Settings, heldOutOnly: boolean): Evaluation {
  const packs = loadPacks(settings.reflex.packs);
  const reader = new MessageReader(packs, settings.agent.name, settings.reflex);
  const scorers = {
    control: (rows: Row[]) => scoreControl(reader, rows),
    confirm: (rows: Row[]) => scoreAnswers(new AnswerReader(packs, settings.agent.name), rows),
    tone: (rows: Row[]) => scoreTone(reader, rows),
    requests: scorePlanner,
  };
  const scores: FileScore[] = [];
  let utterances: Row[] = [];
  const add = (file: string, rows: number, measures: Measure[], problems: string[]) =>
    scores.push({ file, rows, measures: measures.filter(({ total }) => total > 0), problems });

  for (const name of Object.keys(scorers) as (keyof typeof scorers)[]) {
    const file = join(directory, `${name}.jsonl`);
    if (!existsSync(file)) continue;
    const loaded = readRows(file, LABELS[name], settings.agent.language);
    const rows = loaded.rows.filter(({ text }) => !heldOutOnly || isHeldOut(text));
    add(file, rows.length, scorers[name](rows), loaded.problems);
    utterances = utterances.concat(rows);
  }
  const file = join(directory, 'when.jsonl');
  if (existsSync(file)) {
    const { rows, problems } = readLines(file, checkWhen);
    add(file, rows.length, scoreWhen(rows), problems);
  }
  return { scores, utterances, reader };
}

export function meetsGoal({ count, total, goal }: Measure): boolean {
  if (!goal) return true;
  return 'atMost' in goal ? count / total <= goal.atMost : count / total >= goal.atLeast;
}
