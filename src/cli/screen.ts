import { type Interface, clearScreenDown, createInterface, cursorTo, moveCursor } from 'node:readline';
import { type Line, render } from './lines';

type Output = NodeJS.WritableStream & { readonly isTTY?: boolean };

/** The parts of `process` that a chat uses. */
export interface Stdio {
  readonly stdin: NodeJS.ReadableStream & { readonly isTTY?: boolean };
  readonly stdout: Output;
  readonly stderr: Output;
  readonly env: NodeJS.ProcessEnv;
}

/** Prints above the line that is being typed, and leaves that line and its cursor as they were. */
export class Screen {
  /** Input comes from a terminal. Piped input instead waits for each answer before its next line. */
  readonly interactive: boolean;
  /** There is a prompt, where what is typed can already be seen. */
  readonly prompting: boolean;
  private input: Interface | undefined;

  constructor(private readonly stdio: Stdio) {
    this.interactive = stdio.stdin.isTTY === true;
    this.prompting = this.interactive && this.isTerminal(stdio.stdout);
  }

  /** Ends with the input, or when `signal` aborts. */
  async *lines(signal: AbortSignal, onCtrlC: () => void): AsyncGenerator<string, void, undefined> {
    if (signal.aborted) return;
    const { prompting, stdio } = this;
    const output = prompting ? stdio.stdout : undefined;
    const input = createInterface({ input: stdio.stdin, output, terminal: prompting, signal });
    // Readline clears this while keys arrive in a bunch, and Node 20 then puts them at the line's end, not the cursor.
    Object.defineProperty(input, 'isCompletionEnabled', { get: () => true, set: () => undefined });
    this.input = input.on('SIGINT', onCtrlC).on('line', () => this.drawPrompt());
    input.once('close', () => {
      this.erasePrompt();
      this.input = undefined;
    });
    this.drawPrompt();
    try {
      yield* input;
    } finally {
      input.close();
    }
  }

  /** The conversation goes to stdout, and the program's own words to stderr. */
  print(line: Line): void {
    const { stdout, stderr, env } = this.stdio;
    const output = line.kind === 'note' || line.kind === 'error' ? stderr : stdout;
    this.erasePrompt();
    output.write(render(line, this.isTerminal(output) && !env.NO_COLOR));
    this.drawPrompt();
  }

  private drawPrompt(): void {
    if (this.prompting) this.input?.prompt(true);
  }

  private erasePrompt(): void {
    if (!this.input || !this.prompting) return;
    const { stdout } = this.stdio;
    moveCursor(stdout, 0, -this.input.getCursorPos().rows);
    cursorTo(stdout, 0);
    clearScreenDown(stdout);
    // Readline remembers how far a long line had wrapped, and would climb that far again, over what is printed.
    Object.assign(this.input, { prevRows: 0 });
  }

  private isTerminal(output: Output): boolean {
    return output.isTTY === true && this.stdio.env.TERM !== 'dumb';
  }
}
