import {
  Inject,
  Injectable,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
  type OnModuleInit,
} from '@nestjs/common';
import { StartError } from '../../config/settings';
import { withoutAuthority } from '../authority/without-authority';
import { Channels } from '../channels/channels';
import type { SendResult } from '../conversation/delivery/outgoing';
import type { TwospeedOptions } from '../options';
import { PACES } from '../reflex/inputs';
import { Clock, within } from '../runtime/clock';
import { Log, causeOf } from '../runtime/log';
import { OPTIONS } from '../runtime/runtime.module';
import { FLAG, type Shape, TEXT, among, isRecord, optional, withFields } from '../runtime/shape';
import type { Channel } from './channel';
import { Conversations } from './conversations';
import { FUNCTION, type Requirements, addEach, demand, entriesOf } from './requirements';

const START_TIMEOUT_MS = 30_000;
const STOP_TIMEOUT_MS = 5000;
/** The upper bound of every number that a channel gives. In milliseconds it is a day. */
const MAX_NUMBER = 86_400_000;

const atLeast =
  (least: number): Shape =>
  (value) =>
    typeof value === 'number' && value >= least && value <= MAX_NUMBER;

const CHANNEL: Requirements = {
  name: [
    (name) => TEXT(name) && !among('edge', 'valawai', 'openai')(name),
    'text, and not edge, valawai or openai',
  ],
  traits: [optional(isRecord), 'an object'],
  send: [FUNCTION, 'a function'],
  start: [optional(FUNCTION), 'a function'],
  typing: [optional(FUNCTION), 'a function'],
  stop: [optional(FUNCTION), 'a function'],
};

const TRAITS: Requirements = {
  pace: [optional(among(...PACES)), `one of ${PACES.join(', ')}`],
  medium: [optional(among('text', 'speech')), 'text or speech'],
  maxChars: [optional(atLeast(2)), `a number from 2 to ${MAX_NUMBER}`],
  atMostOnce: [optional(FLAG), 'true or false'],
  sendTimeoutMs: [optional(atLeast(1)), `a number from 1 to ${MAX_NUMBER}`],
};

const RESULTS = [
  withFields({
    kind: among('shown', 'unconfirmed', 'retry', 'refused'),
    waitMs: optional(atLeast(0)),
    cause: optional(TEXT),
  }),
  withFields({ kind: among('stored'), waitMs: optional(atLeast(0)), showsWithinMs: atLeast(1) }),
];

/** Runs the channels of the `channels` option. */
@Injectable()
export class HostChannels implements OnModuleInit, OnApplicationBootstrap, OnModuleDestroy {
  private readonly started: Channel[] = [];

  constructor(
    @Inject(OPTIONS) private readonly options: TwospeedOptions,
    private readonly channels: Channels,
    private readonly conversations: Conversations,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    addEach(entriesOf('channels', this.options.channels), (channel) => {
      demand(channel, CHANNEL);
      const { name, traits = {} } = channel;
      demand(traits, TRAITS);
      const stray = Object.keys(traits).find((trait) => !Object.hasOwn(TRAITS, trait));
      if (stray !== undefined) throw new Error(`${JSON.stringify(stray)} is not a trait`);
      const typing: Channel['typing'] =
        channel.typing && ((...parts) => withoutAuthority(() => channel.typing?.(...parts)));
      this.channels.add({ name, traits, typing, send: (...parts) => this.send(channel, ...parts) });
    });
  }

  async onApplicationBootstrap(): Promise<void> {
    for (const channel of this.options.channels ?? []) {
      this.started.push(channel);
      const failure = await this.attempt(START_TIMEOUT_MS, () => channel.start?.(this.conversations));
      if (failure) throw new StartError([`The channel ${channel.name} could not start: ${failure}`]);
    }
  }

  async onModuleDestroy(): Promise<void> {
    await this.channels.drain();
    const stopping = this.started.splice(0).map(async (channel) => {
      const cause = await this.attempt(STOP_TIMEOUT_MS, () => channel.stop?.());
      if (cause) this.log.warn({ channel: channel.name, cause }, 'A channel could not stop');
    });
    await Promise.all(stopping);
  }

  private async send(channel: Channel, ...parts: Parameters<Channel['send']>): Promise<SendResult> {
    const [conversation, bubble, signal] = parts;
    const result = await withoutAuthority(() => channel.send(conversation, { ...bubble }, signal));
    if (RESULTS.some((shape) => shape(result)))
      // On PostgreSQL it may go to another instance as JSON, so any other field is left behind.
      return JSON.parse(JSON.stringify(result, ['kind', 'waitMs', 'showsWithinMs', 'cause'])) as SendResult;
    // It has probably been sent, so a retry would show it again and again.
    this.log.warn({ conversation, bubble: bubble.id }, "A channel's send gave no valid result");
    return { kind: 'unconfirmed' };
  }

  /** @returns why it failed, if it did. */
  private attempt(limitMs: number, work: () => unknown): Promise<string | undefined> {
    const done = Promise.resolve()
      .then(work)
      .then(() => true);
    return within(this.clock, limitMs, done).then(
      (inTime) => (inTime ? undefined : `it took over ${limitMs} ms`),
      (error: unknown) => causeOf(error) || 'it threw',
    );
  }
}
