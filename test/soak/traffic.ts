import { setTimeout as sleep } from 'node:timers/promises';
import type { LoggedEvent } from '../../src/conversation/log/log-events';
import type { Page } from '../../src/conversation/log/log-feed';
import { addPlace } from '../support/open-meteo';
import type { Random } from '../support/random';
import type { Balancer } from './balancer';
import { isClosing } from './evidence';

const MAX_TURNS_PER_CONVERSATION = 4;
const MAX_AFTERTHOUGHT_MS = 150;
const LIST = "what's on my NAME list?";
const REQUESTS = [
  ...['pay', 'pay', 'pay', 'lend', 'remind', 'describe'].map((verb) => `${verb} NAME`),
  "what's the weather in NAME?",
  "what's the weather in NAME?",
  LIST,
];

/** People who ask for things, steer, pause, cancel and answer approvals, while servers are killed. */
export class Traffic {
  readonly acknowledged: string[] = [];
  readonly followed: LoggedEvent[] = [];
  private readonly approved = new Set<unknown>();
  private names = 0;
  private conversations = 0;

  constructor(
    private readonly balancer: Balancer,
    private readonly random: Random,
  ) {}

  /** One person, in one conversation after another. They wait for their last turn to end. */
  async person(goOn: () => boolean) {
    while (goOn()) {
      const path = `/v1/conversations/c${++this.conversations}`;
      let cursor = 0;
      for (let turns = this.random.below(MAX_TURNS_PER_CONVERSATION); turns >= 0 && goOn(); turns--)
        cursor = await this.turn(path, cursor);
    }
  }

  /** Someone who comes for one turn. */
  visitor() {
    return this.turn(`/v1/conversations/c${++this.conversations}`, 0);
  }

  /** One question that is asked before any kill, so that even the shortest run shows whether reads run ahead. */
  async firstQuestion() {
    const path = `/v1/conversations/c${++this.conversations}`;
    await this.awaitTurnEnd(path, 0, await this.message(path, [LIST]));
  }

  /** Reads one more page of all conversations' events. @returns how many it had. */
  async follow(waitS: number) {
    const path = `/v1/events?after=${this.followed.at(-1)?.cursor ?? 0}&wait=${waitS}`;
    const { events } = await this.balancer.request<Page>('GET', path);
    this.followed.push(...events);
    return events.length;
  }

  private async turn(path: string, cursor: number) {
    const first = await this.message(path, [...REQUESTS, 'hello']);
    return this.awaitTurnEnd(path, cursor, (await this.afterthought(path)) ?? first);
  }

  /** Its id is the name in it, which no other message has. A greeting has room for it only as the speaker's. */
  private async message(path: string, texts = REQUESTS) {
    const id = `p${++this.names}`;
    const text = this.random.pick(texts).replace('NAME', id);
    if (text.includes('weather')) addPlace(id);
    const pace = this.random.pick(['none', 'timed']);
    await this.balancer.request('POST', `${path}/events`, { id, text, pace, speaker_name: id });
    this.acknowledged.push(id);
    return id;
  }

  /** @returns the id of a second message, if there was one. */
  private async afterthought(path: string) {
    const thought = this.random.pick([[], [], [], [], 'steer', ['cancel'], ['pause', 'resume']]);
    await sleep(this.random.below(MAX_AFTERTHOUGHT_MS));
    if (thought === 'steer') return this.message(path);
    for (const type of thought) {
      await this.balancer.request('POST', `${path}/events`, { type, id: `${type}-${++this.names}` });
      await sleep(this.random.below(MAX_AFTERTHOUGHT_MS));
    }
    return undefined;
  }

  /** Reads until the message's turn has ended. @returns the cursor reached. */
  private async awaitTurnEnd(path: string, cursor: number, messageId: string): Promise<number> {
    const page = await this.balancer.request<Page>('GET', `${path}/events?after=${cursor}&wait=2`);
    for (const event of page.events) {
      if (event.type === 'turn' && isClosing(event) && event.message_ids.includes(messageId))
        return page.cursor;
      if (event.type !== 'approval' || event.state !== 'pending') continue;
      // Only a first loan is approved. To approve a second try would be to ask for a second run.
      const approve = event.skill_id === 'bank.lend' && !this.approved.has(event.arguments.to);
      this.approved.add(event.arguments.to);
      await this.balancer.request('POST', `${path}/approvals/${event.approval_id}`, { approve }, [200, 409]);
    }
    return this.awaitTurnEnd(path, page.cursor, messageId);
  }
}
