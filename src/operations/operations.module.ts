import { Module } from '@nestjs/common';
import { EdgeAgentsModule } from '../edge/agents/edge-agents.module';
import { ApiDocument } from './api-document';
import { DocsController } from './docs.controller';
import { MetricsController } from './metrics.controller';

@Module({
  imports: [EdgeAgentsModule],
  controllers: [DocsController, MetricsController],
  providers: [ApiDocument],
})
export class OperationsModule {}
