import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, type ServerResponse, createServer, request as send } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { WireBody } from '../support/scripted-model/model-request';

/** Words, or tool calls by name and arguments. */
export type Reply = string | readonly (readonly [name: string, args: object])[];

interface Chunk {
  error?: unknown;
  choices?: { delta?: object; finish_reason?: string | null }[];
  usage?: {
    prompt_tokens: number;
    completion_tokens: number;
    prompt_tokens_details?: { cached_tokens: number };
  } | null;
  /** Only from llama.cpp: the prompt tokens that it took from its cache, and those that it computed. */
  timings?: { cache_n: number; prompt_n: number };
}

/** One chat request, and what the real server made of it. */
export interface Exchange extends Pick<Chunk, 'usage' | 'timings'> {
  readonly body: WireBody;
  readonly isPlan: boolean;
  status?: number;
  /** The body of a refusal, or an error inside the stream of a 200. */
  error?: string;
  finishReason?: string;
  /** The server has answered in full, or the connection to it is closed. */
  over?: boolean;
}

/** Stands between twospeed and a real server. It changes nothing but the words of a streamed, successful reply. */
export class RecordingProxy {
  readonly exchanges: Exchange[] = [];
  /** Asked as each request arrives. With no reply from it, the toy's own words are streamed through. */
  script: (exchange: Exchange) => Promise<Reply | undefined> = () => Promise.resolve(undefined);
  /** A scripted reply is held back until this resolves. */
  beforeReply: (exchange: Exchange, reply: Reply) => unknown = () => undefined;
  /** Keeps a request going when twospeed hangs up on it, so that the server reports its figures too. */
  finishesAll = false;
  private readonly server = createServer((request, response) => {
    // Either side can hang up at any point, and the other then sees the same.
    this.pass(request, response).catch(() => response.destroy());
  });

  private constructor(private readonly target: string) {}

  static async start(target: string) {
    const proxy = new RecordingProxy(target);
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    return proxy;
  }

  get origin() {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  async stop() {
    const closed = once(this.server.close(), 'close');
    this.server.closeAllConnections();
    await closed;
  }

  private async pass(request: IncomingMessage, response: ServerResponse) {
    const sent = await buffer(request);
    const exchange = request.url?.endsWith('/chat/completions') ? this.record(sent) : undefined;
    try {
      const [reply, answer] = await Promise.all([
        exchange?.body.stream ? this.script(exchange) : undefined,
        this.forward(request, sent, response),
      ]);
      const { statusCode = 0, headers } = answer;
      if (exchange) exchange.status = statusCode;
      response.writeHead(statusCode, { 'content-type': headers['content-type'] ?? 'text/plain' });

      let text = '';
      for await (const piece of answer.setEncoding('utf8') as AsyncIterable<string>) {
        text += piece;
        if (reply === undefined) response.write(piece);
      }
      const chunks = [...text.matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json!) as Chunk);
      if (exchange) note(exchange, text, chunks);
      if (exchange && reply !== undefined) {
        if (!exchange.error) await this.beforeReply(exchange, reply);
        response.write(exchange.error ? text : reworded(chunks, reply));
      }
      response.end();
    } finally {
      if (exchange) exchange.over = true;
    }
  }

  private forward({ method, url }: IncomingMessage, body: Buffer, response: ServerResponse) {
    return new Promise<IncomingMessage>((resolve, reject) => {
      const headers = { 'content-type': 'application/json' };
      const onward = send(this.target, { path: url, method, headers, agent: false }, resolve);
      onward.on('error', reject).end(body);
      if (!this.finishesAll) response.once('close', () => onward.destroy());
    });
  }

  private record(sent: Buffer) {
    const body = JSON.parse(sent.toString()) as WireBody;
    const exchange: Exchange = { body, isPlan: Boolean(body.tools?.length) };
    this.exchanges.push(exchange);
    return exchange;
  }
}

function note(exchange: Exchange, text: string, chunks: Chunk[]) {
  for (const { usage, timings, choices, error } of chunks) {
    if (usage) exchange.usage = usage;
    if (timings) exchange.timings = timings;
    if (error) exchange.error = JSON.stringify({ error });
    exchange.finishReason = choices?.[0]?.finish_reason ?? exchange.finishReason;
  }
  const brokeOff = exchange.body.stream && !exchange.finishReason;
  if (exchange.status !== 200 || brokeOff) exchange.error ??= text || 'an empty body';
}

/** The server's own stream from its closing chunk on, after one chunk that has the reply in place of the toy's. */
function reworded(chunks: Chunk[], reply: Reply) {
  const last = chunks.findIndex(({ choices }) => choices?.[0]?.finish_reason);
  const closing = chunks[last]!;
  const delta = typeof reply === 'string' ? { content: reply } : { tool_calls: reply.map(toolCall) };
  const reason = typeof reply === 'string' ? closing.choices![0]!.finish_reason : 'tool_calls';
  const stream = [
    { ...chunks[0], choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: null }] },
    { ...closing, choices: [{ index: 0, delta: {}, finish_reason: reason }] },
    ...chunks.slice(last + 1),
  ];
  return [...stream.map((chunk) => JSON.stringify(chunk)), '[DONE]']
    .map((data) => `data: ${data}\n\n`)
    .join('');
}

/** Its id has 32 characters, as those of llama.cpp do. */
function toolCall([name, args]: readonly [string, object], index: number) {
  const id = randomBytes(16).toString('hex');
  return { index, id, type: 'function', function: { name, arguments: JSON.stringify(args) } };
}
