import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { BrokerSettings } from '../../config/settings/broker';
import { eventsFeed } from '../broker/native-events.controller';
import { LogPublisher } from '../broker/log-publisher';
import { Clock, within } from '../runtime/clock';
import { Cluster } from '../store/cluster/cluster';
import { Reflections } from './reflections';
import { valawaiFeed } from './valawai-feed';

/** For the broker to confirm what has been sent, so that the next start does not send it again. */
const SHUTDOWN_GRACE_MS = 2000;

/** The work that follows the log. One instance at a time does it. */
@Injectable()
export class Followers implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private running = Promise.resolve();

  constructor(
    private readonly settings: BrokerSettings,
    private readonly relay: LogPublisher,
    private readonly reflections: Reflections,
    private readonly cluster: Cluster,
    private readonly clock: Clock,
  ) {}

  onApplicationBootstrap(): void {
    this.running = this.cluster.lead((signal) => this.run(signal), this.stopping.signal);
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await within(this.clock, SHUTDOWN_GRACE_MS, this.running);
  }

  /** Never rejects. Once it has ended it may be run again, here or in another process. */
  private async run(signal: AbortSignal): Promise<void> {
    const { settings } = this;
    const feeds = [valawaiFeed(settings, this.clock), ...(settings.events ? [eventsFeed(settings)] : [])];
    const relays = settings.address ? feeds.map((feed) => this.relay.run(feed, signal)) : [];
    await Promise.all([...relays, this.reflections.run(signal)]);
  }
}
