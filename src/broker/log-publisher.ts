import { Injectable } from '@nestjs/common';
import { BrokerSettings } from '../../config/settings/broker';
import type { LoggedEvent } from '../conversation/log/log-events';
import type { Page } from '../conversation/log/log-feed';
import { LogFollower } from '../conversation/log/log-follower';
import { retryDelayMs } from '../runtime/back-off';
import { Clock, sleep } from '../runtime/clock';
import { Log } from '../runtime/log';
import type { FeedName } from '../store/bookmarks';
import { BrokerLink } from './broker-link';
import type { Outgoing } from './messages';
import { propertiesOf } from './properties';
import { type Confirmation, MAX_REFUSED_SENDS, type Session } from './session';

const RESEND = { firstMs: 250, longestMs: 1000 };

/** A part of the log, and how it is published. */
export interface Feed {
  readonly name: FeedName;
  /** Null for all conversations. */
  readonly conversationId: string | null;
  readonly render: (event: LoggedEvent) => Outgoing | undefined;
}

/** Publishes from the stored log, in order and at least once. The log is the only buffer. */
@Injectable()
export class LogPublisher {
  constructor(
    private readonly settings: BrokerSettings,
    private readonly link: BrokerLink,
    private readonly follower: LogFollower,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Publishes the feed until shutdown, on one instance at a time. A new feed starts at the end of the log. */
  async start(feed: Feed): Promise<void> {
    const { name, conversationId } = feed;
    const bookmark = `${name}.published` as const;
    await this.follower.createBookmarks([bookmark]);
    this.follower.lead(async (signal) => {
      await this.link.up(signal);
      await this.follower.follow({ conversationId, bookmark, take: this.sender(feed, signal) }, signal);
    });
  }

  private sender(feed: Feed, signal: AbortSignal): (page: Page) => Promise<number> {
    let refusals = 0;
    return async ({ events, cursor }) => {
      const session = this.link.uptime?.session;
      const outcomes = session ? await Promise.all(events.map((each) => this.send(feed, each, session))) : [];
      const unsent = events.find((_, index) => outcomes[index] !== 'confirmed');
      refusals = outcomes.includes('refused') && !outcomes.includes('lost') ? refusals + 1 : 0;
      if (!unsent) return cursor;
      if (refusals >= MAX_REFUSED_SENDS) {
        refusals = 0;
        this.log.error(
          { channel: feed.name, from: unsent.cursor, to: cursor },
          "A subscriber's queue keeps refusing messages, and will miss these",
        );
        return cursor;
      }
      if (refusals > 0) await sleep(this.clock, retryDelayMs(refusals - 1, RESEND), signal);
      // The page is read again after an outage, because its conversation may have been erased meanwhile.
      else if (!session) await this.link.up(signal);
      return unsent.cursor - 1;
    };
  }

  private async send({ render }: Feed, event: LoggedEvent, session: Session): Promise<Confirmation> {
    const message = render(event);
    return message
      ? session.publishJson(message, propertiesOf(event, this.settings.queuePrefix))
      : 'confirmed';
  }
}
