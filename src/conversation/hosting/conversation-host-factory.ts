import { Injectable } from '@nestjs/common';
import { AuditChain } from '../../authority/audit-chain';
import { Clock } from '../../runtime/clock';
import { Log } from '../../runtime/log';
import { Cluster } from '../../store/cluster/cluster';
import { ConversationStore } from '../../store/conversation-store';
import { EventAdmissionFactory } from '../admission/event-admission';
import { ConversationFactory } from '../conversation-factory';
import { LogFeed } from '../log/log-feed';
import { StateRepair } from '../state/repair';
import { CommandForwarder } from './command-forwarder';
import { ConversationHost, type HostPool } from './conversation-host';
import { ConversationLoader } from './conversation-loader';
import { Isolation } from './isolation';

@Injectable()
export class ConversationHostFactory {
  constructor(
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly cluster: Cluster,
    private readonly store: ConversationStore,
    private readonly audit: AuditChain,
    private readonly feed: LogFeed,
    private readonly conversations: ConversationFactory,
    private readonly admissions: EventAdmissionFactory,
    private readonly repairs: StateRepair,
  ) {}

  create(id: string, pool: HostPool): ConversationHost {
    const { clock, log, cluster, store, audit, feed, conversations } = this;
    const forwarder = new CommandForwarder(id, cluster);
    const isolation: Isolation = new Isolation(id, store, this.repairs, clock, log, () => loader.faulted());
    const admission = this.admissions.create({
      overload: () => pool.overload(),
      stored: () => isolation.worked(),
    });
    const loader: ConversationLoader = new ConversationLoader(
      id,
      clock,
      cluster,
      conversations,
      isolation,
      admission,
      forwarder,
      {
        stopping: () => pool.stopping(),
        hasQueuedJobs: () => host.mailbox.size > 0,
        activityChanged: () => pool.changed(host),
        resume: () => void host.resume(),
      },
    );
    const host = new ConversationHost(
      id,
      loader,
      forwarder,
      admission,
      isolation,
      pool,
      store,
      audit,
      feed,
      log,
    );
    return host;
  }
}
