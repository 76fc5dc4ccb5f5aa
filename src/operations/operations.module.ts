import { Module } from '@nestjs/common';
import { ApiDocument } from './api-document';
import { DocsController } from './docs.controller';
import { MetricsController } from './metrics.controller';

@Module({
  controllers: [DocsController, MetricsController],
  providers: [ApiDocument],
})
export class OperationsModule {}
