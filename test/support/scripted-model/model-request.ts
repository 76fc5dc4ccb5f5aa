import type { IncomingHttpHeaders, ServerResponse } from 'node:http';

export interface WireMessage {
  role: string;
  content?: string | null;
  tool_call_id?: string;
  tool_calls?: { id: string; type: string; function: { name: string; arguments: string } }[];
}

export interface WireBody {
  [field: string]: unknown;
  model: string;
  messages: WireMessage[];
  tools?: { type: string; function: { name: string; description?: string; parameters?: object } }[];
}

const NOTES = /<notes>\n.*?\n<\/notes>/gs;

/** A request as the server saw it. */
export class ModelRequest {
  /** The client closed the connection before the script had ended. */
  hungUp = false;
  /** Resolves when the response has ended or the connection has closed. */
  readonly closed: Promise<void>;

  constructor(
    readonly body: WireBody,
    readonly headers: IncomingHttpHeaders,
    response?: ServerResponse,
  ) {
    this.closed = new Promise((resolve) => response?.once('close', resolve));
  }

  get isPlan() {
    return this.toolNames.length > 0;
  }

  /** Every system message, joined. */
  get system() {
    return this.textsOf('system').join('\n\n');
  }

  /** What people wrote, oldest first, without the server's notes. */
  get said() {
    return this.textsOf('user').flatMap((text) => text.replace(NOTES, '').trim() || []);
  }

  get lastUser() {
    return this.said.at(-1) ?? '';
  }

  /** The server's notes, joined. */
  get notes() {
    return this.textsOf('user')
      .flatMap((text) => text.match(NOTES) ?? [])
      .join('\n');
  }

  /** Every message's text, joined: for asking whether the model was told something at all. */
  get text() {
    return this.body.messages.map(({ content }) => content ?? '').join('\n\n');
  }

  /** The prompt's size, by a tokenizer that makes a token of every four characters. */
  get tokens() {
    return Math.ceil(JSON.stringify([this.body.messages, this.body.tools ?? []]).length / 4);
  }

  get toolNames() {
    return (this.body.tools ?? []).map((tool) => tool.function.name);
  }

  /** The calls in the history, oldest first. */
  get toolCalls() {
    return this.body.messages.flatMap((message) => message.tool_calls ?? []);
  }

  /** The text of each tool result in the history, oldest first. */
  get toolResults() {
    return this.textsOf('tool');
  }

  textsOf(role: string) {
    return this.body.messages.filter((message) => message.role === role).map(({ content }) => content ?? '');
  }
}
