import type { Mark } from '../printer';

/** One line of the report. Only `FAIL` fails the check. */
export interface Finding {
  readonly mark: Mark;
  readonly text: string;
}

export const ok = (text: string): Finding => ({ mark: 'ok', text });
export const fail = (text: string): Finding => ({ mark: 'FAIL', text });
/** It could be better, or the server does not say. */
export const note = (text: string): Finding => ({ mark: 'note', text });
export const off = (text: string): Finding => ({ mark: 'off', text });
export const skip = (text: string): Finding => ({ mark: 'skip', text });
