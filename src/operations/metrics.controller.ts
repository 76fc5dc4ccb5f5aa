import { Get, Header } from '@nestjs/common';
import { Registry, collectDefaultMetrics } from 'prom-client';
import { Gate } from '../authority/gate-rule';
import { ApiRoute, textIn } from '../edge/openapi';
import { TwospeedController } from '../edge/twospeed-controller';
import { Metrics } from '../runtime/metrics';

/** prom-client's default metrics cannot be stopped, so they start once for the process, at the first scrape. */
let processRegistry: Registry | undefined;

@TwospeedController('', 'Service')
export class MetricsController {
  constructor(private readonly own: Metrics) {}

  @Get('metrics')
  @Gate({ lane: 'reflex', access: 'admin' })
  @Header('content-type', Registry.PROMETHEUS_CONTENT_TYPE)
  @ApiRoute("Scrape this instance's Prometheus metrics", { 200: textIn('text/plain') })
  metrics(): Promise<string> {
    if (!processRegistry) collectDefaultMetrics({ register: (processRegistry = new Registry()) });
    return Registry.merge([this.own.registry, processRegistry]).metrics();
  }
}
