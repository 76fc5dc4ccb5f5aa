import { Module } from '@nestjs/common';
import { EdgeAgentsModule } from '../edge/agents/edge-agents.module';
import { MetricsController } from './metrics.controller';

@Module({ imports: [EdgeAgentsModule], controllers: [MetricsController] })
export class OperationsModule {}
