import { setMaxListeners } from 'node:events';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Settings } from '../../config/settings';
import { keepRunning } from '../runtime/keep-running';
import { Conversations } from '../conversation/conversations';
import type { LogEvent, LoggedEvent } from '../conversation/log/log-events';
import { LogFeed } from '../conversation/log/log-feed';
import { LogTail } from '../conversation/log/log-tail';
import { ChatModel } from '../llm/chat-model';
import { Clock, sleep } from '../runtime/clock';
import { Log, causeOf } from '../runtime/log';
import { Readiness } from '../runtime/readiness';
import { RecentMap } from '../runtime/recent-map';
import { EVENTS_FOR_A_WINDOW, WINDOW_EVENTS, clip, reflectionPrompt } from './reflection-prompt';
import { KeyedQueue } from '../runtime/keyed-queue';
import { DIALOGUE_ID } from './wire';

const POLL_MS = 30_000;
/** For the reflex to be sent, and the turn's own calls made, before any work goes into a reflection. */
const TURN_HEAD_START_MS = 20;
const MAX_REFLECTION_CHARS = 1000;
/** Beside the VALAWAI dialogue's one, which never waits for them. */
const MAX_CALLS_FOR_OTHERS = 4;
const MAX_WAITING_CONVERSATIONS = 1000;
const MAX_WINDOWS_REMEMBERED = 10_000;

const isLine = (event: LogEvent): boolean =>
  event.type === 'message' || (event.type === 'bubble' && event.kind !== 'reflex');

const endsTurn = (event: LogEvent): boolean =>
  event.type === 'turn' && (event.state === 'completed' || event.state === 'cancelled');

/** Follows the log, and adds the model's reflections to it. No turn ever waits for one. */
@Injectable()
export class Reflections implements OnModuleInit {
  private readonly windowStarts = new RecentMap<string, number>(MAX_WINDOWS_REMEMBERED);

  constructor(
    private readonly settings: Settings,
    private readonly model: ChatModel,
    private readonly conversations: Conversations,
    private readonly feed: LogFeed,
    private readonly tail: LogTail,
    private readonly readiness: Readiness,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    const { broker, agent } = this.settings;
    if (!broker.address && !agent.values) return;
    this.readiness.report('reflections', () => (this.model.configured ? 'on' : 'no_model'));
    if (!this.model.configured)
      this.log.warn(
        {},
        'There will be no reflections without a model. Set OPENAI_API_KEY or OPENAI_BASE_URL',
      );
  }

  async run(stop: AbortSignal): Promise<void> {
    const { broker, agent } = this.settings;
    if (!this.model.configured || (!broker.address && !agent.values)) return;
    // Every resting conversation listens to it.
    const signal = AbortSignal.any([stop]);
    setMaxListeners(0, signal);
    const dialogue = this.rota(1, signal);
    const others = this.rota(MAX_CALLS_FOR_OTHERS, signal);
    const notice = ({ conversation_id: id = DIALOGUE_ID, ...event }: LoggedEvent): void => {
      if (id !== DIALOGUE_ID && endsTurn(event)) others.add(id);
      if (id === DIALOGUE_ID && isLine(event)) dialogue.add(id);
    };

    let cursor: number | undefined;
    await keepRunning(this.clock, this.log, signal, async () => {
      if (cursor === undefined) {
        cursor = await this.tail.end();
        if (await this.leftUnreflected()) dialogue.add(DIALOGUE_ID);
      }
      const page = await this.feed.next(agent.values ? null : DIALOGUE_ID, cursor, POLL_MS, signal);
      page.events.forEach(notice);
      cursor = page.cursor;
    });
    await Promise.all([dialogue.finished(), others.finished()]);
  }

  private rota(atOnce: number, signal: AbortSignal): KeyedQueue {
    const restMs = this.settings.broker.reflectionIntervalMs;
    const limits = { atOnce, restMs, waiting: MAX_WAITING_CONVERSATIONS };
    const rota: KeyedQueue = new KeyedQueue(limits, this.clock, signal, async (id) => {
      try {
        if ((await this.reflect(id, signal)) === 'interrupted') rota.add(id);
      } catch (error) {
        this.log.error({ conversation: id, cause: causeOf(error) }, 'A reflection was skipped');
      }
    });
    return rota;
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

  /** The model client logs a failure. The lines that it missed are in the next window. */
  private async reflect(id: string, signal: AbortSignal): Promise<'over' | 'interrupted'> {
    await sleep(this.clock, TURN_HEAD_START_MS, signal);
    const events = await this.tail.last(id, WINDOW_EVENTS, EVENTS_FOR_A_WINDOW);
    const about = events[0]?.cursor;
    if (about === undefined) return 'over';
    const { broker, agent } = this.settings;
    const name = id === DIALOGUE_ID ? broker.speaker : agent.name;
    const { messages, from } = reflectionPrompt(this.settings, name, events, this.windowStarts.get(id) ?? 0);
    this.windowStarts.set(id, from);
    const result = await this.model.complete({ purpose: 'reflection', messages }, signal);
    if (result.kind === 'aborted') return 'interrupted';
    const text = result.kind === 'completed' && clip(result.text.trim(), MAX_REFLECTION_CHARS);
    if (text) await this.conversations.addReflection(id, text, { about });
    return 'over';
  }
}
