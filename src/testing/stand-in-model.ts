import { once } from 'node:events';
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { RESPONSE_PROMPT } from '../../config/prompts';

type Messages = readonly { readonly role: string; readonly content?: string | null }[];

/** A Chat Completions server on loopback that says what it is told to. It leaves a reflection unanswered. */
export class StandInModel {
  /** The messages of each request from the planner. */
  readonly plans: Messages[] = [];
  answer = 'ok';
  /** The tool that the next plan calls. */
  nextCall: string | undefined;
  /** Plans wait for this. */
  thinking: Promise<void> | undefined;
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });

  /** @returns the base URL. */
  async listen(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { messages, tools } = (await json(request)) as { messages: Messages; tools?: unknown };
    if (!tools && !messages[0]?.content?.includes(RESPONSE_PROMPT)) return;
    const delta = tools ? await this.plan(messages) : { content: this.answer };
    const chunk = {
      choices: [{ index: 0, delta, finish_reason: 'content' in delta ? 'stop' : 'tool_calls' }],
    };
    response.setHeader('content-type', 'text/event-stream');
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  }

  private async plan(messages: Messages): Promise<object> {
    const name = this.nextCall;
    this.nextCall = undefined;
    this.plans.push(messages);
    await this.thinking;
    if (!name) return { content: 'done' };
    return {
      tool_calls: [{ index: 0, id: 'call_1', type: 'function', function: { name, arguments: '{}' } }],
    };
  }
}
