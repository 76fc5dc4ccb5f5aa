import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { LINE_BREAK, readTextFile } from './text-file';

type Parsed = { readonly json: unknown } | { readonly problem: string };

/** Reads JSON, with comments and trailing commas. A problem never quotes the file, which may hold secrets. */
export function readJsonFile(path: string, maxBytes?: number): Parsed {
  const file = readTextFile(path, maxBytes);
  if (file.kind === 'unreadable') return file;
  if (file.kind === 'wrong_encoding')
    return { problem: `is not UTF-8 or UTF-16 text: save it as UTF-8 (line ${file.line})` };
  const { text } = file;
  if (text.trim() === '') return { problem: 'is empty' };
  const errors: ParseError[] = [];
  let json: unknown;
  try {
    json = parse(text, errors, { allowTrailingComma: true });
  } catch {
    return { problem: 'is nested too deeply' };
  }
  const [first] = errors;
  if (!first) return { json };
  const line = text.slice(0, first.offset).split(LINE_BREAK).length;
  const fault = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const hint = /escape|unicode/.test(fault) ? ': a backslash is written twice' : '';
  return { problem: `is not valid JSON at line ${line} (${fault}${hint})` };
}
