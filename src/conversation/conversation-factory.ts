import { Injectable } from '@nestjs/common';
import { Settings } from '../../config/settings';
import { Phrasebook } from '../reflex/words/phrasebook';
import type { Clock } from '../runtime/clock';
import { Log } from '../runtime/log';
import { Metrics } from '../runtime/metrics';
import { ConversationStore } from '../store/conversation-store';
import { OutboxStore } from '../store/outbox-store';
import type { StoredState } from '../store/state-codec';
import { EventReader } from './admission/event-reader';
import { Conversation } from './conversation';
import { ReplyShaper } from './delivery/bubbles/reply-shape';
import { ChannelDirectory } from './delivery/channel-directory';
import { LogFeed } from './log/log-feed';
import { Observer } from './log/observer';
import type { Ownership } from './ownership';
import { StateStorage } from './state/state-storage';
import { TurnRunner } from './turn/turn-runner';

@Injectable()
export class ConversationFactory {
  constructor(
    private readonly settings: Settings,
    private readonly log: Log,
    private readonly metrics: Metrics,
    private readonly store: ConversationStore,
    private readonly outbox: OutboxStore,
    private readonly channels: ChannelDirectory,
    private readonly feed: LogFeed,
    private readonly shaper: ReplyShaper,
    private readonly reader: EventReader,
    private readonly phrasebook: Phrasebook,
    private readonly turns: TurnRunner,
  ) {}

  /** @param clock the conversation's own, whose timers run inside its fault boundary. */
  create(id: string, clock: Clock, ownership: Ownership, stored: StoredState | undefined): Conversation {
    const { settings, reader, phrasebook, turns, outbox } = this;
    const log = this.log.child({ conversation: id });
    const observer = new Observer(this.metrics, this.shaper, log);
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
      phrasebook,
      settings,
      turns,
      outbox,
      stored,
      this.channels.traitsOf(id),
    );
  }
}
