import { printable } from '../runtime/terminal-line';

const MARKS = { ok: '32', FAIL: '1;31', note: '33', off: '2', skip: '2' };
const MARK_WIDTH = 6;

export type Mark = keyof typeof MARKS;

export interface Terminal {
  readonly isTTY?: boolean;
  write(text: string): unknown;
}

/** The only way to the screen. Text from a model, a server or a file cannot move the cursor or start a line. */
export class Printer {
  private readonly live: boolean;
  private readonly colour: boolean;

  constructor(
    private readonly out: Terminal,
    env: NodeJS.ProcessEnv,
  ) {
    this.live = out.isTTY === true && env.TERM !== 'dumb';
    this.colour = this.live && !env.NO_COLOR;
  }

  line(text = ''): void {
    this.out.write(`${this.erase}${printable(text)}\n`);
  }

  result(mark: Mark, text: string): void {
    const padded = mark.padEnd(MARK_WIDTH);
    const shown = this.colour ? `\x1b[${MARKS[mark]}m${padded}\x1b[0m` : padded;
    this.out.write(`${this.erase}${shown}${printable(text)}\n`);
  }

  /** Belongs to the result above it. */
  detail(text: string): void {
    this.line(' '.repeat(MARK_WIDTH) + text);
  }

  /** On a terminal, shows what is under way until the next line replaces it. */
  progress(text: string): void {
    // With line wrapping off, a long text stays on the one line that is erased.
    if (this.live) this.out.write(`${this.erase}\x1b[?7l${'…'.padEnd(MARK_WIDTH)}${printable(text)}\x1b[?7h`);
  }

  private get erase(): string {
    return this.live ? '\r\x1b[K' : '';
  }
}

export const figure = (value: number): string => Math.round(value).toLocaleString('en');
export const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
export const counted = (count: number, noun: string): string =>
  `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
