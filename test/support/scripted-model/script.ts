/** A point in a script that waits until the test lets it go on. */
export class Gate {
  open!: () => void;
  private arrive!: () => void;
  private readonly opened = new Promise<void>((resolve) => (this.open = resolve));
  /** Resolves once a response is waiting here, or has passed. */
  readonly reached = new Promise<void>((resolve) => (this.arrive = resolve));

  pass() {
    this.arrive();
    return this.opened;
  }
}

/** A gate, a promise, or a delay in real milliseconds. */
export type Hold = Gate | Promise<unknown> | number;

export type Step =
  | { kind: 'hold'; hold: Hold }
  | { kind: 'write'; text: string }
  | { kind: 'call'; name: string; arguments: string; id?: string }
  | { kind: 'status'; status: number; body: string; headers: Record<string, string> }
  | { kind: 'hang-up' };

/** One response, step by step. It holds no state, so it can be played any number of times. */
export class Script {
  constructor(readonly steps: readonly Step[]) {}

  /** The same response, with nothing sent (not even headers) until `hold` ends. */
  after(hold: Hold) {
    return new Script([{ kind: 'hold', hold }, ...this.steps]);
  }

  /** The same response, with usage figures and any other fields in a last chunk. */
  using(usage: object, fields: object = {}) {
    const chunk = eventOf({ choices: [], usage: { completion_tokens: 1, ...usage }, ...fields });
    return new Script([...this.steps.slice(0, -1), { kind: 'write', text: chunk }, ...this.steps.slice(-1)]);
  }
}

/** For `raw`: breaks the connection. */
export const HANG_UP = Symbol('hang up');
/** For `raw`: the line that closes a whole stream. */
export const DONE = 'data: [DONE]\n\n';

export const gate = () => new Gate();

/** For `raw`: a chunk with one choice. */
export function delta(fields: object, finishReason: string | null = null) {
  const choices = [{ index: 0, delta: fields, finish_reason: finishReason }];
  return { id: 'chatcmpl-scripted', object: 'chat.completion.chunk', created: 0, model: 'scripted', choices };
}

/** For `raw`: the chunk that gives the finish reason. */
export const finish = (reason = 'stop') => delta({}, reason);

export const eventOf = (chunk: object) => `data: ${JSON.stringify(chunk)}\n\n`;

/** Exactly these parts, then the end of the response. An object is one `data:` event; a string goes as it is. */
export function raw(...parts: (object | string | Hold | typeof HANG_UP)[]) {
  return new Script(
    parts.map((part): Step => {
      if (part === HANG_UP) return { kind: 'hang-up' };
      if (isHold(part)) return { kind: 'hold', hold: part };
      return { kind: 'write', text: typeof part === 'string' ? part : eventOf(part) };
    }),
  );
}

/** Text in one chunk, or in several with holds between them: `say(['Hi.\n\n', gate, 'Bye.'])`. */
export function say(text: string | readonly (string | Hold)[]) {
  const parts = [text].flat().map((part) => (typeof part === 'string' ? delta({ content: part }) : part));
  return raw(delta({ role: 'assistant', content: '' }), ...parts, finish(), DONE);
}

/** One tool call, by its name on the wire. Arguments given as a string go as they are, even if broken. */
export function call(name: string, args: object | string = {}, id?: string) {
  const text = typeof args === 'string' ? args : JSON.stringify(args);
  return new Script([{ kind: 'call', name, arguments: text, id }, ...raw(finish('tool_calls'), DONE).steps]);
}

/** Several calls in one response, with any holds between them. */
export function calls(...parts: (Script | Hold)[]) {
  const steps = parts.flatMap((part) =>
    (isHold(part) ? raw(part) : part).steps.filter(({ kind }) => kind !== 'write'),
  );
  return new Script([...steps, ...raw(finish('tool_calls'), DONE).steps]);
}

/** The same calls, from a planner that says that they are all. */
export const final = ({ steps }: Script) => new Script([...raw(delta({ content: 'final' })).steps, ...steps]);

/** Starts a stream, sends any `chunks` of text, and never finishes. */
export function stall(...chunks: string[]) {
  const text = chunks.map((content) => delta({ content }));
  return raw(delta({ role: 'assistant', content: '' }), ...text, gate());
}

/** A string `body` is the message of an error in OpenAI's form; an object is the whole body. */
export function httpError(status: number, body: string | object = 'Scripted error', headers = {}) {
  const json = typeof body === 'string' ? { error: { message: body, param: null, code: null } } : body;
  return new Script([{ kind: 'status', status, body: JSON.stringify(json), headers }]);
}

function isHold(part: unknown): part is Hold {
  return typeof part === 'number' || part instanceof Gate || part instanceof Promise;
}
