import { randomUUID } from 'node:crypto';
import OpenAI, { type ClientOptions } from 'openai';
import type { TestServer } from './test-server';

export function openAiAt(url: string, options: ClientOptions = {}) {
  return new OpenAI({ baseURL: `${url}/v1`, apiKey: 'unused', maxRetries: 0, ...options });
}

/** A lasting conversation through the `openai` package. Like a chat UI, it sends all that it has had each time. */
export class OpenAiChat {
  readonly messages: { role: 'user' | 'assistant'; content: string }[] = [];
  readonly name = randomUUID();
  /** The same conversation, over REST. */
  readonly log;

  constructor(
    private readonly server: Pick<TestServer, 'url' | 'chat'>,
    private readonly headers: Record<string, string> = {},
  ) {
    this.log = server.chat({}, { id: `openai:${this.name}` });
  }

  /** Starts a streamed response. */
  async open(text: string, url = this.server.url) {
    this.messages.push({ role: 'user', content: text });
    const stream = await openAiAt(url).chat.completions.create(
      { model: 'twospeed', messages: this.messages, stream: true },
      { headers: { 'X-Conversation-Id': this.name, ...this.headers } },
    );
    const answer = { role: 'assistant' as const, content: '' };
    this.messages.push(answer);
    const chunks = stream[Symbol.asyncIterator]();
    /** Reads to the end, or until the answer has that in it. */
    const read = async (until?: string) => {
      while (until === undefined || !answer.content.includes(until) || !answer.content) {
        const chunk = await chunks.next();
        if (chunk.done) break;
        answer.content += chunk.value.choices[0]?.delta.content ?? '';
      }
      return answer.content.replace(/ +/g, ' ').trim();
    };
    return { read, hangUp: () => stream.controller.abort() };
  }

  async ask(text: string, url?: string) {
    return (await this.open(text, url)).read();
  }

  /** As a voice stack does when the person interrupts: the last answer is cut where that text begins. */
  cutBefore(unheard: string) {
    const last = this.messages.at(-1)!;
    expect(last.content).toContain(unheard);
    last.content = last.content.slice(0, last.content.indexOf(unheard));
  }

  held(times = 1) {
    return this.log.until('turn', ({ state }) => state === 'paused', times - 1);
  }
}
