import { readFileSync, statSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { causeOf } from '../../runtime/log';

const MAX_FILE_BYTES = 1_048_576;

type Parsed = { readonly json: unknown } | { readonly problem: string };

/** Reads JSON as editors and shells save it, comments and all. A problem never quotes the file, which may hold secrets. */
export function readJsonFile(path: string): Parsed {
  let bytes: Buffer;
  try {
    if (statSync(path).size > MAX_FILE_BYTES) return { problem: `is larger than ${MAX_FILE_BYTES} bytes` };
    bytes = readFileSync(path);
  } catch (error) {
    return { problem: `cannot be read (${(error as NodeJS.ErrnoException).code ?? causeOf(error)})` };
  }
  const text = decode(bytes);
  if (text === undefined) return { problem: 'is not UTF-8 or UTF-16 text: save it as UTF-8' };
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
  const line = text.slice(0, first.offset).split(/\r\n?|\n/).length;
  const fault = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const hint = /escape|unicode/.test(fault) ? ': a backslash is written twice' : '';
  return { problem: `is not valid JSON at line ${line} (${fault}${hint})` };
}

/** Windows PowerShell's `>` writes UTF-16. JSON starts with ASCII, so a zero byte gives away the order. */
function decode(bytes: Buffer): string | undefined {
  const littleEndian = bytes[0] === 0xff || bytes[1] === 0;
  const bigEndian = bytes[0] === 0xfe || bytes[0] === 0;
  const encoding = littleEndian ? 'utf-16le' : bigEndian ? 'utf-16be' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
