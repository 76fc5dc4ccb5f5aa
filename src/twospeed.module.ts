import { type DynamicModule, Module } from '@nestjs/common';
import { BrokerModule } from './broker/broker.module';
import { TelegramModule } from './channels/telegram/telegram.module';
import { WebhooksModule } from './channels/webhooks/webhooks.module';
import { ConsoleModule } from './console/console.module';
import { RemindersModule } from './conversation/reminders/reminders.module';
import { RetentionModule } from './conversation/retention/retention.module';
import { EdgeAgentsModule } from './edge/agents/edge-agents.module';
import { EdgeModule } from './edge/edge.module';
import { type TwospeedAsyncOptions, embed } from './embedding/embed';
import { Conversations } from './library/conversations';
import { LibraryModule } from './library/library.module';
import { OperationsModule } from './operations/operations.module';
import type { TwospeedOptions } from './options';
import { McpModule } from './skills/mcp/mcp.module';
import { ValawaiModule } from './valawai/valawai.module';

/** The class has no imports of its own, so a host can import and export it by name, as it does `ConfigModule`. */
@Module({})
export class TwospeedModule {
  static forRoot(options: TwospeedOptions = {}): DynamicModule {
    return TwospeedModule.forRootAsync({ useFactory: () => options });
  }

  static forRootAsync(options: TwospeedAsyncOptions): DynamicModule {
    // A host application can inject `Conversations`, and can reach no other provider.
    return embed(WHOLE_MODULE, Conversations, options);
  }
}

/** All of twospeed. The stock server listens with it, and `forRoot` mounts it in another application. */
export const WHOLE_MODULE: DynamicModule = {
  module: TwospeedModule,
  imports: [
    ConsoleModule,
    OperationsModule,
    EdgeModule,
    EdgeAgentsModule,
    LibraryModule,
    McpModule,
    RemindersModule,
    RetentionModule,
    BrokerModule,
    TelegramModule,
    ValawaiModule,
    WebhooksModule,
  ],
};
