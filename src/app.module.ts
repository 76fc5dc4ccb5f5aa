import { type DynamicModule, Module } from '@nestjs/common';
import { BrokerModule } from './broker/broker.module';
import { ConsoleModule } from './console/console.module';
import { RemindersModule } from './conversation/reminders/reminders.module';
import { RetentionModule } from './conversation/retention/retention.module';
import { EdgeAgentsModule } from './edge/agents/edge-agents.module';
import { EdgeModule } from './edge/edge.module';
import { OperationsModule } from './operations/operations.module';
import { type Runtime, RuntimeModule } from './runtime/runtime.module';
import { McpModule } from './skills/mcp/mcp.module';
import { ValawaiModule } from './valawai/valawai.module';

@Module({
  imports: [
    ConsoleModule,
    OperationsModule,
    EdgeModule,
    EdgeAgentsModule,
    McpModule,
    RemindersModule,
    RetentionModule,
    BrokerModule,
    ValawaiModule,
  ],
})
export class AppModule {
  static with(runtime: Partial<Runtime>): DynamicModule {
    return { module: AppModule, imports: [RuntimeModule.with(runtime)] };
  }
}
