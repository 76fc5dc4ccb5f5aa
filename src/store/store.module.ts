import { Module, type OnApplicationShutdown } from '@nestjs/common';
import { ServerSettings } from '../../config/settings/server';
import { ConversationStore } from './conversation-store';
import { Database, openDatabase } from './database';

@Module({
  providers: [
    {
      provide: Database,
      inject: [ServerSettings],
      useFactory: ({ databaseUrl }: ServerSettings) => openDatabase(databaseUrl),
    },
    ConversationStore,
  ],
  exports: [Database, ConversationStore],
})
export class StoreModule implements OnApplicationShutdown {
  constructor(private readonly database: Database) {}

  onApplicationShutdown(): Promise<void> {
    return this.database.destroy();
  }
}
