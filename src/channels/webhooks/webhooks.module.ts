import { Module, type OnModuleInit } from '@nestjs/common';
import { WebhookSettings } from '../../../config/settings/webhooks';
import { ConversationModule } from '../../conversation/conversation.module';
import { LogFeed } from '../../conversation/log/log-feed';
import { LogFollower } from '../../conversation/log/log-follower';
import { Clock } from '../../runtime/clock';
import { Log } from '../../runtime/log';
import { Readiness } from '../../runtime/readiness';
import { ServiceHealth } from '../../runtime/service-health';
import { Bookmarks } from '../../store/bookmarks';
import { StoreModule } from '../../store/store.module';
import { BAD_SECRET, Receiver } from './receiver';
import { SENT_BOOKMARK, type WebhookHealth, WebhookSender } from './webhook-sender';

/** Follows the log for `WEBHOOK_URL`, on one instance at a time. */
@Module({ imports: [ConversationModule, StoreModule] })
export class WebhooksModule implements OnModuleInit {
  constructor(
    private readonly settings: WebhookSettings,
    private readonly follower: LogFollower,
    private readonly feed: LogFeed,
    private readonly bookmarks: Bookmarks,
    private readonly readiness: Readiness,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    const { follower, feed, bookmarks, clock, log } = this;
    const { url, secret } = this.settings;
    if (!url) return;
    // Create the bookmark even if the secret is bad, so that the events are sent once it is corrected.
    await follower.createBookmarks([SENT_BOOKMARK]);
    const receiver = Receiver.at(url, secret, clock);
    const health: WebhookHealth = new ServiceHealth('The webhook receiver', log, 'standby');
    this.readiness.report('webhooks', () => (receiver ? health.state : 'bad_secret'));
    if (!receiver) {
      log.error({ cause: BAD_SECRET }, 'No webhook can be sent');
      return;
    }

    follower.lead(async (signal) => {
      health.state = 'untried';
      await new WebhookSender(receiver, health, feed, bookmarks, clock, log, signal).run(follower);
      health.state = 'standby';
    });
  }
}
