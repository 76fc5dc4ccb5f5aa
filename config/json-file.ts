import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { LINE_BREAK, readTextFile } from './text-file';

type Parsed = { readonly json: unknown } | { readonly problem: string };

/** Reads JSON, with comments and trailing commas. A problem never quotes the file, which may hold secrets. */
export function readJsonFile(path: string, maxBytes?: number, keys?: 'unique'): Parsed {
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
  if (!first) {
    const line = keys && lineOfRepeatedKey(text);
    return line ? { problem: `repeats a name at line ${line}, which would replace the first` } : { json };
  }
  const line = text.slice(0, first.offset).split(LINE_BREAK).length;
  const fault = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const hint = /escape|unicode/.test(fault) ? ': a backslash is written twice' : '';
  return { problem: `is not valid JSON at line ${line} (${fault}${hint})` };
}

function lineOfRepeatedKey(text: string): number | undefined {
  const seen = new Set<string>();
  let repeatedAt: number | undefined;
  visit(text, {
    onObjectProperty(key, _offset, _length, line, _column, parents) {
      const path = JSON.stringify([...parents(), key]);
      if (seen.has(path)) repeatedAt ??= line + 1;
      seen.add(path);
    },
  });
  return repeatedAt;
}
