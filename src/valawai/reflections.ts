import { setMaxListeners } from 'node:events';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Settings } from '../../config/settings';
import type { Profile } from '../agent/profile';
import { Profiles } from '../agent/profiles';
import { Conversations } from '../conversation/conversations';
import type { LogEvent, LoggedEvent } from '../conversation/log/log-events';
import { type Follower, LogFollower } from '../conversation/log/log-follower';
import { LogTail } from '../conversation/log/log-tail';
import { ChatModel, hasModel } from '../llm/chat-model';
import { Clock, sleep } from '../runtime/clock';
import { Log, causeOf } from '../runtime/log';
import { Readiness } from '../runtime/readiness';
import { RecentMap } from '../runtime/recent-map';
import { SkillsRegistry } from '../skills/skills-registry';
import { EVENTS_FOR_A_WINDOW, WINDOW_EVENTS, clip, reflectionPrompt } from './reflection-prompt';
import { KeyedQueue } from '../runtime/keyed-queue';
import { DIALOGUE_ID } from './wire';

/** A reflection waits this long, so that the reflex and the turn's own model calls go first. */
const TURN_HEAD_START_MS = 20;
const MAX_REFLECTION_CHARS = 1000;
/** Concurrent reflections on other conversations. The VALAWAI dialogue has a slot of its own. */
const MAX_CALLS_FOR_OTHERS = 4;
const MAX_WAITING_CONVERSATIONS = 1000;
const MAX_WINDOWS_REMEMBERED = 10_000;

const isLine = (event: LogEvent): boolean =>
  event.type === 'message' || (event.type === 'bubble' && event.kind !== 'reflex');

const endsTurn = (event: LogEvent): boolean =>
  event.type === 'turn' && (event.state === 'completed' || event.state === 'cancelled');

/** Follows the log, and adds the model's reflections to it. No turn ever waits for one. */
@Injectable()
export class Reflections implements OnApplicationBootstrap {
  private readonly windowStarts = new RecentMap<string, number>(MAX_WINDOWS_REMEMBERED);

  constructor(
    private readonly settings: Settings,
    private readonly profiles: Profiles,
    private readonly skills: SkillsRegistry,
    private readonly model: ChatModel,
    private readonly conversations: Conversations,
    private readonly follower: LogFollower,
    private readonly tail: LogTail,
    private readonly readiness: Readiness,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    if (!this.settings.broker.address && !this.anyValues) return;
    const able = this.profiles.all.some((profile) => hasModel(this.model, profile));
    this.readiness.report('reflections', () => (able ? 'on' : 'no_model'));
    if (able) this.follower.lead((signal) => this.run(signal));
    else
      this.log.warn(
        {},
        'There will be no reflections without a model. Set OPENAI_API_KEY or OPENAI_BASE_URL',
      );
  }

  private get anyValues(): boolean {
    return this.profiles.all.some(({ settings }) => settings.agent.values);
  }

  private async run(stop: AbortSignal): Promise<void> {
    // A signal of our own, because each conversation that waits between reflections adds a listener to it.
    const signal = AbortSignal.any([stop]);
    setMaxListeners(0, signal);
    const dialogue = this.queue(1, signal);
    const others = this.queue(MAX_CALLS_FOR_OTHERS, signal);
    const notice = ({ conversation_id: id = DIALOGUE_ID, ...event }: LoggedEvent): void => {
      if (id !== DIALOGUE_ID && endsTurn(event)) others.add(id);
      if (id === DIALOGUE_ID && isLine(event)) dialogue.add(id);
    };

    const follower: Follower = {
      conversationId: this.anyValues ? null : DIALOGUE_ID,
      onStart: async () => {
        if (await this.leftUnreflected()) dialogue.add(DIALOGUE_ID);
      },
      take: ({ events, cursor }) => {
        events.forEach(notice);
        return cursor;
      },
    };
    await this.follower.follow(follower, signal);
    await Promise.all([dialogue.finished(), others.finished()]);
  }

  private queue(atOnce: number, signal: AbortSignal): KeyedQueue {
    const restMs = this.settings.broker.reflectionIntervalMs;
    const limits = { atOnce, restMs, waiting: MAX_WAITING_CONVERSATIONS };
    const queue: KeyedQueue = new KeyedQueue(limits, this.clock, signal, async (id) => {
      try {
        if ((await this.reflect(id, signal)) === 'interrupted') queue.add(id);
      } catch (error) {
        this.log.error({ conversation: id, cause: causeOf(error) }, 'A reflection was skipped');
      }
    });
    return queue;
  }

  /** Whether the last process stopped before it had reflected on a line that is still recent. */
  private async leftUnreflected(): Promise<boolean> {
    const recent = await this.tail.last(
      DIALOGUE_ID,
      ['message', 'bubble', 'reflection'],
      EVENTS_FOR_A_WINDOW,
    );
    const last = recent.find((event) => isLine(event) || (event.type === 'reflection' && !event.source));
    return last !== undefined && isLine(last) && this.clock.now() - last.at <= this.settings.broker.maxAgeMs;
  }

  /** A failed call is not retried: the model client logs it, and the next reflection covers its lines. */
  private async reflect(id: string, signal: AbortSignal): Promise<'over' | 'interrupted'> {
    await sleep(this.clock, TURN_HEAD_START_MS, signal);
    const profile = await this.profileOf(id);
    const { broker, agent } = profile.settings;
    if (!hasModel(this.model, profile) || (id !== DIALOGUE_ID && !agent.values)) return 'over';
    const events = await this.tail.last(id, WINDOW_EVENTS, EVENTS_FOR_A_WINDOW);
    const about = events[0]?.cursor;
    if (about === undefined) return 'over';
    const name = id === DIALOGUE_ID ? broker.speaker : agent.name;
    const { messages, from } = reflectionPrompt(
      profile.settings,
      this.skills,
      name,
      events,
      this.windowStarts.get(id) ?? 0,
    );
    this.windowStarts.set(id, from);
    const result = await this.model.complete({ purpose: 'reflection', profile, messages }, signal);
    if (result.kind === 'aborted') return 'interrupted';
    const text = result.kind === 'completed' && clip(result.text.trim(), MAX_REFLECTION_CHARS);
    if (text) await this.conversations.addReflection(id, text, { about });
    return 'over';
  }

  private async profileOf(id: string): Promise<Profile> {
    if (this.profiles.names.length === 0) return this.profiles.base;
    const view = await this.conversations.view(id);
    if ('kind' in view) throw new Error(`The conversation is unavailable: ${view.reason}`);
    return this.profiles.get(view.profile ?? undefined);
  }
}
