import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Clock, sleep } from '../../runtime/clock';
import { Log, causeOf } from '../../runtime/log';
import { ConversationStore, type Listing } from '../../store/conversation-store';
import { Conversations } from '../conversations';
import { LogFollower } from '../log/log-follower';
import { ONE_TURN_PREFIX, isOneTurn } from '../one-turn';

/** Long enough for those who follow the log to have read it. */
const KEPT_MS = 30_000;
const CONVERSATIONS_PER_PAGE = 50;

/** Erases one-turn conversations that have ended, on the instance that leads. A crash leaves none behind. */
@Injectable()
export class OneTurnSweeper implements OnApplicationBootstrap {
  constructor(
    private readonly store: ConversationStore,
    private readonly conversations: Conversations,
    private readonly follower: LogFollower,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.follower.lead((signal) => this.run(signal));
  }

  private async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await this.sweep(signal).catch((error: unknown) =>
        this.log.debug({ cause: causeOf(error) }, 'One-turn conversations could not be looked for'),
      );
      await sleep(this.clock, KEPT_MS, signal);
    }
  }

  private async sweep(signal: AbortSignal): Promise<void> {
    const before = this.clock.now() - KEPT_MS;
    for (let after: string | undefined = ONE_TURN_PREFIX; after !== undefined && !signal.aborted;) {
      const page: Listing[] = (await this.store.list(after, CONVERSATIONS_PER_PAGE)).filter(({ id }) =>
        isOneTurn(id),
      );
      const ended = page.filter(({ busy, updated_at }) => !busy && updated_at <= before);
      await Promise.all(ended.map(({ id }) => this.conversations.erase(id)));
      // SQLite answers without yielding, so requests would otherwise wait for the whole sweep.
      await sleep(this.clock, 0, signal);
      after = page.at(-1)?.id;
    }
  }
}
