import { Agent, type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { createParser } from 'eventsource-parser';
import type { LoggedEvent } from '../../src/conversation/log/log-events';
import type { Page } from '../../src/conversation/log/log-feed';
import type { Acknowledgement } from '../../src/conversation/inbound-event';
import { GIVE_UP_AFTER_MS, inTime } from './child';
import { ANSWER, SAY } from './phrases';
import { nowMs } from './statistics';

export const pathOf = (id: string) => `/v1/conversations/${id}/events`;
export const message = (text: string) => ({ type: 'message', text, pace: 'none' });

/** Plain `node:http` on kept-alive connections: `fetch` would add more time than the baseline takes. */
export class Client {
  private readonly agent = new Agent({ keepAlive: true, noDelay: true, timeout: GIVE_UP_AFTER_MS });

  constructor(private readonly url: string) {}

  /** Timed to the last byte of the response. @throws unless the event was accepted. */
  async post(id: string, event: object) {
    const body = JSON.stringify(event);
    const headers = { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) };
    const sentAt = nowMs();
    const response = await this.send('POST', pathOf(id), headers, body);
    let text = '';
    await new Promise((resolve, reject) => {
      response.on('data', (chunk: string) => (text += chunk));
      response.on('end', resolve).on('error', reject);
    });
    const ms = nowMs() - sentAt;
    if (response.statusCode !== 202 || !isAccepted(text))
      throw new Error(`${body} got ${String(response.statusCode)}: ${text}`);
    return { ...(JSON.parse(text) as Acknowledgement), sentAt, ms };
  }

  /** A long poll of one conversation. */
  async poll(id: string, after: number) {
    return (await json(await this.send('GET', `${pathOf(id)}?after=${after}&wait=60`, {}))) as Page;
  }

  /** Opens the event stream of one conversation, or of all with `null`. */
  async stream(id: string | null, onEvent: (event: LoggedEvent) => void) {
    const response = await this.send('GET', id === null ? '/v1/events' : pathOf(id), {
      accept: 'text/event-stream',
    });
    if (response.statusCode !== 200) throw new Error(`An event stream got ${String(response.statusCode)}`);
    const parser = createParser({ onEvent: ({ data }) => onEvent(JSON.parse(data) as LoggedEvent) });
    response.on('data', (chunk: string) => parser.feed(chunk));
    return response;
  }

  close() {
    this.agent.destroy();
  }

  private send(method: string, path: string, headers: Record<string, string | number>, body?: string) {
    return new Promise<IncomingMessage>((resolve, reject) => {
      const outgoing = request(this.url + path, { method, headers, agent: this.agent }, (response) =>
        resolve(response.setEncoding('utf8')),
      );
      outgoing.on('timeout', () => outgoing.destroy(new Error(`${method} ${path} got no answer`)));
      outgoing.on('error', reject).end(body);
    });
  }
}

export const isAccepted = (body: string) => body.includes('"disposition":"accepted"');

export type Heard = LoggedEvent & { heardAt: number };

/** Follows turns on one event stream, and checks how they end. One turn at a time in each conversation. */
export class Turns {
  private readonly watched = new Map<string, (event: LoggedEvent) => void>();
  private stream!: IncomingMessage;

  private constructor(private readonly client: Client) {}

  /** @param only the one conversation to follow. The stream starts at the beginning of the log. */
  static async follow(client: Client, only: string | null = null) {
    const turns = new Turns(client);
    turns.stream = await client.stream(only, (event) =>
      turns.watched.get(only ?? event.conversation_id!)?.(event),
    );
    return turns;
  }

  /** A whole turn, which must give the scripted answer, and run the skill if it should. */
  async ask(id: string, kind: 'chat' | 'tool') {
    const [acknowledgement, events] = await this.until('completed', id, message(SAY[kind]));
    const replies = events.flatMap((event) =>
      event.type === 'bubble' && event.kind === 'reply' ? event : [],
    );
    const skills = events.filter((event) => event.type === 'skill' && event.status === 'success');
    if (replies.map(({ text }) => text).join(' ') !== ANSWER || skills.length !== (kind === 'tool' ? 1 : 0))
      throw new Error(`A ${kind} turn went wrong: ${JSON.stringify(events)}`);
    const { sentAt, ms } = acknowledgement;
    return { acknowledgementMs: ms, wholeMs: events.at(-1)!.heardAt - sentAt };
  }

  /** A cancel, which must cut off a model call and end the turn. */
  async cancel(id: string) {
    const [acknowledgement] = await this.until('cancelled', id, { type: 'cancel' });
    if (acknowledgement.receipt.cancelled_work_units === 0) throw new Error('A cancel found nothing running');
    return acknowledgement;
  }

  close() {
    this.stream.destroy();
  }

  /** Posts an event, and gives what was logged until the turn ended. */
  async until(
    wanted: 'completed' | 'cancelled',
    id: string,
    posted: object,
    onEvent?: (event: Heard) => void,
  ) {
    const events: Heard[] = [];
    const ended = new Promise<string>((resolve) => {
      this.watched.set(id, (event) => {
        events.push({ ...event, heardAt: nowMs() });
        onEvent?.(events.at(-1)!);
        if (event.type === 'turn' && event.state !== 'working') resolve(event.state);
      });
    });
    const acknowledgement = await this.client.post(id, posted);
    const state = await inTime(`the turn in ${id} to end`, ended);
    this.watched.delete(id);
    if (state !== wanted) throw new Error(`A turn was ${state}, not ${wanted}: ${JSON.stringify(events)}`);
    return [acknowledgement, events] as const;
  }
}

/** Does `job(0)` to `job(count - 1)`, so many at once. */
export async function inParallel(count: number, atOnce: number, job: (index: number) => Promise<unknown>) {
  let next = 0;
  const work = async () => {
    while (next < count) await job(next++);
  };
  await Promise.all(Array.from({ length: atOnce }, work));
}
