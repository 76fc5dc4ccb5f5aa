import { readFileSync, statSync } from 'node:fs';

const MAX_FILE_BYTES = 16 * 2 ** 20;
export const LINE_BREAK = /\r\n|[\r\n]/;

/** A problem never quotes the file, which may hold secrets. */
type TextFile =
  | { readonly kind: 'text'; readonly text: string }
  /** `problem` follows the file's name in a sentence. */
  | { readonly kind: 'unreadable'; readonly problem: string }
  | { readonly kind: 'wrong_encoding'; readonly line: number };

/** UTF-8, unless a byte-order mark says UTF-16, as Windows PowerShell writes. The mark is dropped. */
export function decodeText(bytes: Buffer, options?: { readonly fatal: boolean }): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  return new TextDecoder(encoding, options).decode(bytes);
}

/** Reads a file that a person wrote. */
export function readTextFile(path: string, maxBytes = MAX_FILE_BYTES): TextFile {
  let text: string;
  try {
    if (statSync(path).size > maxBytes)
      return { kind: 'unreadable', problem: `is larger than ${maxBytes} bytes` };
    text = decodeText(readFileSync(path));
  } catch (error) {
    return {
      kind: 'unreadable',
      problem: `cannot be read (${String((error as NodeJS.ErrnoException).code)})`,
    };
  }
  const garbled = text.split(LINE_BREAK).findIndex((line) => line.includes('\0') || line.includes('\uFFFD'));
  return garbled < 0 ? { kind: 'text', text } : { kind: 'wrong_encoding', line: garbled + 1 };
}
