import { readFileSync } from 'node:fs';
import { isLanguageTag } from '../../config/locale';
import { decodeText } from '../../config/text-file';

/** A labelled utterance. */
export interface Row {
  text: string;
  label: string;
  lang: string;
  /** Marks bad news that tells of a death. */
  bereavement: boolean;
}

interface Loaded<Value> {
  rows: Value[];
  /** One for each line that was left out, as "file:line: why". */
  problems: string[];
}

export const LABELS = {
  control: ['message', 'backchannel', 'pause', 'resume', 'cancel'],
  confirm: ['yes', 'no', 'other'],
  tone: ['good_news', 'bad_news', 'request', 'greeting', 'thanks', 'neutral'],
  requests: [
    ...['weather', 'time', 'list_show', 'list_edit'],
    ...['reminder_set', 'reminder_show', 'reminder_cancel', 'other'],
  ],
} as const;

/** Reads a file of one JSON object a line. `check` gives the row, or the reason to leave it out. */
export function readLines<Value extends object>(
  file: string,
  check: (fields: Record<string, unknown>) => Value | string,
): Loaded<Value> {
  const loaded: Loaded<Value> = { rows: [], problems: [] };
  let lines: string[];
  try {
    lines = decodeText(readFileSync(file)).split(/\r\n?|\n/);
  } catch (error) {
    return { rows: [], problems: [`${file}: cannot be read: ${(error as Error).message}`] };
  }
  for (const [index, line] of lines.entries()) {
    if (line.trim() === '') continue;
    const fields = parseObject(line);
    const row = fields ? check(fields) : 'is not a JSON object';
    if (typeof row === 'string') loaded.problems.push(`${file}:${index + 1}: ${row}`);
    else loaded.rows.push(row);
  }
  return loaded;
}

export function readRows(file: string, labels: readonly string[], defaultLanguage = 'en'): Loaded<Row> {
  return readLines(file, ({ text, label, lang, bereavement }) => {
    if (typeof text !== 'string' || text.trim() === '') return 'has no "text"';
    if (typeof label !== 'string') return 'has no "label"';
    if (!labels.includes(label)) return `has the label ${JSON.stringify(label)}; use ${labels.join(', ')}`;
    const tag = lang ?? defaultLanguage;
    if (typeof tag !== 'string' || !isLanguageTag(tag)) {
      return `has the "lang" ${JSON.stringify(tag)}; use a tag such as en or pt-BR`;
    }
    return { text, label, lang: tag, bereavement: bereavement === true };
  });
}

function parseObject(line: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? { ...value } : undefined;
  } catch {
    return undefined;
  }
}
