import type { LogEvent } from '../client/wire';
import type { Channel } from '../channels/channel';
import { SystemClock, sleep } from '../runtime/clock';
import type { Skill } from '../skills/skill';
import type { Person } from './person';
import { StandInModel } from './stand-in-model';

export const ANSWER = ['first part', 'second part', 'third part'] as const;
const GIVE_UP_AFTER_MS = 20_000;
const POLL_MS = 10;
const clock = new SystemClock();

/** A running twospeed with the channel under test, and one conversation on it. */
export interface Rig {
  readonly person: Person;
  readonly channel: Pick<Channel, 'send'>;
  log(): Promise<readonly LogEvent[]>;
  cancel(): Promise<unknown>;
  /** Resolves once all that has been shown counts as seen. */
  seen(): Promise<unknown>;
  restart(): Promise<unknown>;
  close?(): Promise<unknown>;
}

export type OpenRig = (options: { env: Record<string, string>; skills: Skill[] }) => Promise<Rig>;

export interface Case {
  readonly name: string;
  readonly settings?: Record<string, string>;
  play(scene: Scene): Promise<void>;
}

type TurnEvent = Extract<LogEvent, { type: 'turn' }>;

export async function until<T>(
  what: string,
  find: () => T | false | Promise<T | false>,
): Promise<NonNullable<T>> {
  const deadline = clock.now() + GIVE_UP_AFTER_MS;
  while (clock.now() < deadline) {
    const found = await find();
    if (found) return found;
    await sleep(clock, POLL_MS);
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/** The steps that the cases share. */
export class Scene {
  readonly person: Person;
  private readonly sent: string[] = [];

  private constructor(
    readonly rig: Rig,
    readonly model: StandInModel,
    readonly door: { readonly opened: boolean },
  ) {
    const { channel, person } = rig;
    const send = channel.send.bind(channel);
    channel.send = (id, bubble, signal) => (this.sent.push(bubble.text), send(id, bubble, signal));
    this.person = person;
    model.plans.length = 0;
    model.answer = ANSWER.join('\n\n');
  }

  static async play(open: OpenRig, test: Case): Promise<void> {
    const model = new StandInModel();
    const door = {
      id: 'door.open',
      description: 'Open the door.',
      parameters: { type: 'object' },
      effect: 'write' as const,
      defaultPolicy: 'confirm' as const,
      opened: false,
      run: () => ((door.opened = true), Promise.resolve({ status: 'success' as const, summary: 'Opened.' })),
    };
    const env = { OPENAI_BASE_URL: await model.listen(), REFLEX_REACTIONS: 'off', ...test.settings };
    let rig: Rig | undefined;
    try {
      rig = await open({ env, skills: [door] });
      await test.play(new Scene(rig, model, door));
    } finally {
      await Promise.resolve(rig?.close?.()).finally(() => model.close());
    }
  }

  async events<Type extends LogEvent['type']>(type: Type): Promise<Extract<LogEvent, { type: Type }>[]> {
    return (await this.rig.log()).filter(
      (event): event is Extract<LogEvent, { type: Type }> => event.type === type,
    );
  }

  async bubbles(kind: 'reflex' | 'reply'): Promise<string[]> {
    return (await this.events('bubble')).flatMap((bubble) => (bubble.kind === kind ? bubble.text : []));
  }

  async state(): Promise<TurnEvent['state'] | undefined> {
    return (await this.events('turn')).at(-1)?.state;
  }

  /** The closing event of the first turn. */
  ended(): Promise<TurnEvent> {
    const closes = ({ state }: TurnEvent): boolean => ['completed', 'cancelled', 'failed'].includes(state);
    return until('the turn to end', async () => (await this.events('turn')).find(closes));
  }

  async write(text: string): Promise<void> {
    const before = (await this.events('message')).length;
    await this.person.say(text);
    await until(`"${text}" to be posted`, async () => (await this.events('message')).length > before);
  }

  sending(start: string): Promise<unknown> {
    return until(`a send of "${start}"`, () => this.sent.some((text) => text.startsWith(start)));
  }

  showing(count: number): Promise<string[]> {
    const { person } = this;
    return until(`${count} bubbles to be shown`, () => person.shown().length >= count && [...person.shown()]);
  }

  /** The first bubble is on its way, and the peer is slow to show it. @returns what lets the peer go on. */
  async midAnswer(): Promise<() => void> {
    const release = this.person.stall();
    await this.write('tell me about Oslo');
    await this.sending(ANSWER[0]);
    return release;
  }

  /** Which parts of the answer the model takes as told, at the next message. */
  async told(): Promise<string[]> {
    const question = 'what about Rome';
    await this.rig.seen();
    await this.person.say(question);
    const plan = await until('the next plan', () =>
      this.model.plans.find((messages) => messages.some(({ content }) => content?.includes(question))),
    );
    return ANSWER.filter((part) =>
      plan.some(({ role, content }) => role === 'assistant' && content?.includes(part)),
    );
  }
}
