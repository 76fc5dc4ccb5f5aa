import { Injectable } from '@nestjs/common';
import { BrokerSettings } from '../../config/settings/broker';
import type { LoggedEvent } from '../conversation/log/log-events';
import { LogFeed } from '../conversation/log/log-feed';
import { Clock, sleep } from '../runtime/clock';
import { Log } from '../runtime/log';
import { Bookmarks, type Channel } from '../store/bookmarks';
import { BrokerLink } from './broker-link';
import { keepRunning } from '../runtime/keep-running';
import type { Outgoing } from './messages';
import { propertiesOf } from './properties';

const POLL_MS = 30_000;
const RESEND_AFTER_MS = 500;
/** One subscriber's full queue refuses a message that the others have taken. They must not get it for ever. */
const MAX_REFUSED_SENDS = 3;

export interface Feed {
  readonly channel: Channel;
  /** Null for all conversations. */
  readonly conversationId: string | null;
  /** @param upSince when the broker was last reached: an earlier event has waited through an outage. */
  readonly render: (event: LoggedEvent, upSince: number) => Outgoing | undefined;
}

/** Publishes from the stored log, in order and at least once. The log is the only buffer. */
@Injectable()
export class LogPublisher {
  constructor(
    private readonly settings: BrokerSettings,
    private readonly link: BrokerLink,
    private readonly feed: LogFeed,
    private readonly bookmarks: Bookmarks,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  run({ channel, conversationId, render }: Feed, signal: AbortSignal): Promise<void> {
    let cursor: number | undefined;
    let refusals = 0;
    return keepRunning(this.clock, this.log, signal, async () => {
      cursor ??= await this.bookmarks.get(`${channel}.published`);
      // A page is not kept through an outage, in which its conversation may be erased.
      const uptime = await this.link.up(signal);
      if (!uptime) return;
      const page = await this.feed.next(conversationId, cursor, POLL_MS, signal);
      if (page.events.length === 0 || uptime.session.signal.aborted || signal.aborted) return;

      const outcomes = await Promise.all(
        page.events.map(async (event) => {
          const message = render(event, uptime.since);
          if (!message) return 'confirmed';
          const content = Buffer.from(JSON.stringify(message.body));
          const properties = propertiesOf(event, this.settings.queuePrefix);
          return uptime.session.publish(message.exchange, message.key, content, properties);
        }),
      );
      refusals = outcomes.includes('refused') && !outcomes.includes('lost') ? refusals + 1 : 0;
      let unsent = page.events.find((_, index) => outcomes[index] !== 'confirmed');
      if (refusals >= MAX_REFUSED_SENDS) {
        const range = { from: unsent?.cursor, to: page.cursor };
        this.log.error(
          { channel, ...range },
          "A subscriber's queue keeps refusing messages, and will miss these",
        );
        [unsent, refusals] = [undefined, 0];
      }
      cursor = unsent ? unsent.cursor - 1 : page.cursor;
      await this.bookmarks.set(`${channel}.published`, cursor);
      if (refusals > 0) await sleep(this.clock, RESEND_AFTER_MS, signal);
    });
  }
}
