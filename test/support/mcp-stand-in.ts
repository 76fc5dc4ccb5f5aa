import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  type CallToolRequest,
  CallToolRequestSchema,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';

export const tool = (name: string, fields: object = {}) => ({
  name,
  inputSchema: { type: 'object' },
  ...fields,
});

export const text = (words: string) => ({ content: [{ type: 'text', text: words }] });

/** A streamable HTTP server on loopback, built on the SDK's own, whose tools and answers a test sets. */
export class McpStandIn {
  readonly calls: (CallToolRequest['params'] & { signal: AbortSignal })[] = [];
  readonly requests: IncomingMessage[] = [];
  answer: (progress: () => Promise<void>) => object | Promise<object> = () => text('ok');
  pageSize = Infinity;
  /** When set, every request gets this status. */
  status: number | undefined;
  /** What a request gets when its session is not known. */
  expired = { status: 404, body: '' };
  /** When set, a session ends as soon as its tools have been listed. */
  forgetful = false;
  private readonly forgotten = new Set<unknown>();
  private port = 0;
  private readonly sessions = new Map<
    unknown,
    { server: McpServer; transport: StreamableHTTPServerTransport }
  >();
  private readonly http = createServer((request, response) => void this.serve(request, response));

  constructor(public tools: object[]) {}

  get url() {
    return `http://127.0.0.1:${this.port}/mcp`;
  }

  /** After `close`, it comes back on the same port, with no memory of its sessions. */
  async listen() {
    await once(this.http.listen(this.port, '127.0.0.1'), 'listening');
    this.port = (this.http.address() as AddressInfo).port;
    return this;
  }

  async announce(tools: object[]) {
    this.tools = tools;
    await Promise.all([...this.sessions.values()].map(({ server }) => server.server.sendToolListChanged()));
  }

  /** Ends the sessions with no word to their clients. Calls under way still get their answers. */
  forget() {
    for (const id of this.sessions.keys()) this.forgotten.add(id);
  }

  async close() {
    const closed = new Promise((resolve) => this.http.close(resolve));
    this.http.closeAllConnections();
    await closed;
    await Promise.all([...this.sessions.values()].map(({ server }) => server.close()));
    this.sessions.clear();
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    this.requests.push(request);
    if (this.status) return void response.writeHead(this.status).end(request.headers.authorization);
    const id = request.headers['mcp-session-id'];
    const transport = id === undefined ? await this.openSession() : this.sessions.get(id)?.transport;
    if (transport && !this.forgotten.has(id)) await transport.handleRequest(request, response);
    else response.writeHead(this.expired.status).end(this.expired.body);
  }

  private async openSession() {
    const id = randomUUID();
    const capabilities = { tools: { listChanged: true } };
    const server = new McpServer({ name: 'stand-in', version: '1' }, { capabilities });
    server.server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
      if (this.forgetful) this.forget();
      const start = Number(params?.cursor ?? 0);
      const end = start + this.pageSize;
      return {
        tools: this.tools.slice(start, end),
        nextCursor: end < this.tools.length ? String(end) : undefined,
      };
    });
    server.server.setRequestHandler(
      CallToolRequestSchema,
      async ({ params }, { signal, sendNotification }) => {
        this.calls.push({ ...params, signal });
        const progressToken = params._meta?.progressToken ?? 'none';
        let progress = 0;
        const report = () =>
          sendNotification({
            method: 'notifications/progress',
            params: { progressToken, progress: ++progress },
          });
        return { ...(await this.answer(report)) };
      },
    );
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => id });
    await server.connect(transport);
    this.sessions.set(id, { server, transport });
    return transport;
  }
}
