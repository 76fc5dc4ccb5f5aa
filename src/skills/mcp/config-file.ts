import { readFileSync, statSync } from 'node:fs';
import { causeOf } from '../../runtime/log';

const MAX_FILE_BYTES = 1_048_576;

type Parsed = { readonly json: unknown } | { readonly problem: string };

/** Reads JSON as editors and shells save it. A problem never quotes the file, which may hold secrets. */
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
  try {
    return { json: JSON.parse(text) };
  } catch {
    const hint = 'JSON has no comments or trailing commas, and a backslash is written twice';
    return { problem: `is not valid JSON at line ${firstBadLine(text)} (${hint})` };
  }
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

/** The parser does not always give a position, so this looks for the shortest start that is already wrong. */
function firstBadLine(text: string): number {
  const lines = text.trimEnd().split(/\r\n?|\n/);
  let [low, high] = [1, lines.length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (couldGoOn(`${lines.slice(0, middle).join('\n')}\n`)) low = middle + 1;
    else high = middle;
  }
  return low;
}

function couldGoOn(start: string): boolean {
  try {
    JSON.parse(start);
    return true;
  } catch (error) {
    return new RegExp(`^Unexpected end|at position ${start.length}\\b`).test(causeOf(error));
  }
}
