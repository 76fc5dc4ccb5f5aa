import { Module, type OnApplicationShutdown } from '@nestjs/common';
import { ServerSettings } from '../../config/settings/server';
import { Clock, within } from '../runtime/clock';
import { Log } from '../runtime/log';
import { ApprovalStore } from './approval-store';
import { Bookmarks } from './bookmarks';
import { Cluster } from './cluster/cluster';
import { PostgresCluster } from './cluster/postgres-cluster';
import { SOLE_INSTANCE } from './cluster/sole-instance';
import { ConversationStore } from './conversation-store';
import { Database, openDatabase } from './database';
import { Expiry } from './expiry';
import { OutboxStore } from './outbox-store';
import { OverviewStore } from './overview-store';
import { TokenStore } from './token-store';

/** A database that has stopped answering must not keep the process from ending. */
const CLOSE_TIMEOUT_MS = 3000;

const STORES = [ApprovalStore, Bookmarks, ConversationStore, Expiry, OutboxStore, OverviewStore, TokenStore];

@Module({
  providers: [
    {
      provide: Database,
      inject: [ServerSettings],
      useFactory: ({ databaseUrl }: ServerSettings) => openDatabase(databaseUrl),
    },
    {
      provide: Cluster,
      inject: [Database, Clock, Log],
      useFactory: (db: Database, clock: Clock, log: Log) =>
        db.postgres ? new PostgresCluster(db.postgres, db, clock, log).join() : SOLE_INSTANCE,
    },
    ...STORES,
  ],
  exports: [Database, Cluster, ...STORES],
})
export class StoreModule implements OnApplicationShutdown {
  constructor(
    private readonly database: Database,
    private readonly cluster: Cluster,
    private readonly clock: Clock,
  ) {}

  async onApplicationShutdown(): Promise<void> {
    await within(this.clock, CLOSE_TIMEOUT_MS, this.cluster.leave());
    await within(this.clock, CLOSE_TIMEOUT_MS, this.database.destroy());
  }
}
