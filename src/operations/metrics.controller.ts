import { Get, Header } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { Registry, collectDefaultMetrics } from 'prom-client';
import { Gate } from '../authority/gate-rule';
import { ReplyPaths } from '../edge/agents/reply-paths';
import { ApiTextResponse } from '../edge/api-responses';
import { TwospeedController } from '../edge/twospeed-controller';
import { Metrics } from '../runtime/metrics';

/** prom-client's default metrics cannot be stopped, so they start once for the process, at the first scrape. */
let processRegistry: Registry | undefined;

@ApiTags('Service')
@TwospeedController()
export class MetricsController {
  private readonly edgeRepliesCounted = { burst: 0, together: 0, single: 0 };

  constructor(
    private readonly metrics: Metrics,
    private readonly edgePaths: ReplyPaths,
  ) {}

  @Get('metrics')
  @Gate({ lane: 'reflex', access: 'admin' })
  @Header('content-type', Registry.PROMETHEUS_CONTENT_TYPE)
  @ApiOperation({ operationId: 'metrics', summary: 'Scrape metrics' })
  @ApiTextResponse("In Prometheus's text format, for this instance.", 'text/plain')
  scrape(): Promise<string> {
    this.countEdgeReplies();
    if (!processRegistry) collectDefaultMetrics({ register: (processRegistry = new Registry()) });
    return Registry.merge([this.metrics.registry, processRegistry]).metrics();
  }

  /** Replies over an agent's socket are not among these: they are timed turns. */
  private countEdgeReplies(): void {
    for (const path of ['burst', 'together', 'single'] as const) {
      const total = this.edgePaths.counts[path];
      this.metrics.replies.inc({ via: 'edge_request', path }, total - this.edgeRepliesCounted[path]);
      this.edgeRepliesCounted[path] = total;
    }
  }
}
