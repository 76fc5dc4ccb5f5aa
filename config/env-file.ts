import { statSync } from 'node:fs';
import { StartError } from './settings';
import { LINE_BREAK, readTextFile } from './text-file';

const ASSIGNMENT = /^\s*(?:export\s+)?([A-Za-z_][\w.-]*)\s*=(.*)$/s;
/** A blank line, a comment, or a bare name, which Docker takes to mean "pass it on". */
const NOTHING = /^\s*(?:#.*|(?:export\s+)?[A-Z][A-Z\d_]*\s*)?$/s;
const ANOTHER_SETTING = /^\s*(?:export\s+)?[A-Z][A-Z\d_]*=/;
const WINDOWS_PATH = /^(?:sqlite:)?[a-z]:\\/i;
const CLOSING_QUOTES: Partial<Record<string, string>> = { '"': '"', "'": "'", '`': '`', '“': '”', '‘': '’' };

/**
 * The variables in a `.env` file, if there is one. dotenv would skip a line that it cannot read and cut a key short
 * at a `#`, both in silence, and half of a list of house rules is worse than an error.
 * @throws StartError naming the lines, and never their text, which may be a secret.
 */
export function readEnvFile(path: string): Record<string, string> {
  // A Python environment is often a folder of this name.
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return {};
  const lines = textOf(path).split(LINE_BREAK);
  const variables = new Map<string, string>();
  const problems: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (NOTHING.test(line)) continue;
    const [, name, rest = ''] = ASSIGNMENT.exec(line) ?? [];
    const where = `${path}, line ${at + 1}`;
    if (!name) {
      problems.push(`${where}: expected NAME=value. A value of several lines goes in "quotes"`);
      continue;
    }
    const value = valueOf(rest, lines, at);
    if (!value) {
      problems.push(`${where}: the quote that opens ${name} must be closed at the end of a line`);
      break;
    }
    variables.set(name, value.text);
    at += value.moreLines;
  }
  if (problems.length > 0) throw new StartError(problems);
  return Object.fromEntries(variables);
}

/** `rest` is what follows the `=` on line `at`. */
function valueOf(
  rest: string,
  lines: readonly string[],
  at: number,
): { text: string; moreLines: number } | undefined {
  const start = rest.trimStart();
  const quote = CLOSING_QUOTES[start.charAt(0)];
  if (!quote) return { text: rest.replace(/\s#.*/s, '').trim(), moreLines: 0 };

  const escapes = quote === '"' && !WINDOWS_PATH.test(start.slice(1));
  // The look back comes after the quote, so that it is not tried at every backslash.
  const unescaped = escapes ? String.raw`(?<=(?:^|[^\\])(?:\\\\)*")` : '';
  const closing = new RegExp(String.raw`${quote}${unescaped}(?:\s+#.*|\s*)$`, 's');
  const parts: string[] = [];
  let part = start.slice(1);
  while (!closing.test(part)) {
    parts.push(part);
    const next = lines[at + parts.length];
    if (next === undefined || ANOTHER_SETTING.test(next)) return undefined;
    part = next;
  }
  const text = [...parts, part.replace(closing, '')].join('\n');
  return { text: escapes ? text.replace(/\\(["\\nr])/g, unescape) : text, moreLines: parts.length };
}

function unescape(_escape: string, letter: string): string {
  return { n: '\n', r: '\r' }[letter] ?? letter;
}

function textOf(path: string): string {
  const file = readTextFile(path);
  if (file.kind === 'text') return file.text;
  throw new StartError([
    file.kind === 'unreadable'
      ? `${path} ${file.problem}`
      : `${path}, line ${file.line}: save the file as UTF-8`,
  ]);
}
