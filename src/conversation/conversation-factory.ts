import { Injectable } from '@nestjs/common';
import { Profiles } from '../agent/profiles';
import type { Clock } from '../runtime/clock';
import { Log } from '../runtime/log';
import { Metrics } from '../runtime/metrics';
import { ConversationStore } from '../store/conversation-store';
import { OutboxStore } from '../store/outbox-store';
import type { StoredState } from '../store/state-codec';
import { EventReader } from './admission/event-reader';
import { Conversation } from './conversation';
import { ChannelDirectory } from './delivery/channel-directory';
import { LogFeed } from './log/log-feed';
import { Observer } from './log/observer';
import type { Ownership } from './ownership';
import { StateStorage } from './state/state-storage';
import { TurnRunner } from './turn/turn-runner';

@Injectable()
export class ConversationFactory {
  constructor(
    private readonly profiles: Profiles,
    private readonly log: Log,
    private readonly metrics: Metrics,
    private readonly store: ConversationStore,
    private readonly outbox: OutboxStore,
    private readonly channels: ChannelDirectory,
    private readonly feed: LogFeed,
    private readonly reader: EventReader,
    private readonly turns: TurnRunner,
  ) {
    for (const { name } of profiles.all) metrics.addProfile(name);
  }

  /** @param clock the conversation's own, whose timers run inside its fault boundary. */
  create(id: string, clock: Clock, ownership: Ownership, stored: StoredState | undefined): Conversation {
    const { profiles, reader, turns, outbox } = this;
    const log = this.log.child({ conversation: id });
    const observer = new Observer(this.metrics, profiles.base, log);
    const storage = new StateStorage(id, this.store, ownership.fence, clock, (rows) => {
      this.feed.committed(id);
      observer.committed(rows);
    });
    return new Conversation(
      id,
      clock,
      log,
      ownership,
      storage,
      observer,
      reader,
      profiles,
      turns,
      outbox,
      stored,
      this.channels.traitsOf(id),
    );
  }
}
