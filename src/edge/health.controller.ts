import { Get } from '@nestjs/common';
import { Gate } from '../authority/gate-rule';
import { Readiness } from '../runtime/readiness';
import { WriteProbe } from '../store/write-probe';
import { OkDto, ReadinessDto } from './health.dto';
import { ApiRoute } from './openapi';
import { Problem, RETRY_LATER_MS } from './problem';
import { TwospeedController } from './twospeed-controller';

const NO_DATABASE = 'The database cannot be reached or written to.';

@TwospeedController('', 'Service')
export class HealthController {
  constructor(
    private readonly probe: WriteProbe,
    private readonly readiness: Readiness,
  ) {}

  @Get('health')
  @Gate({ lane: 'reflex', access: 'none' })
  @ApiRoute('Is it alive?', { 200: OkDto })
  health(): OkDto {
    return { status: 'ok' };
  }

  @Get('ready')
  @Gate({ lane: 'reflex', access: 'none' })
  @ApiRoute('Is it ready? The log says why a part is down', { 200: ReadinessDto, 503: NO_DATABASE })
  async ready(): Promise<Record<string, unknown>> {
    const parts = this.readiness.states();
    await this.probe.run().catch(() => {
      throw new Problem(503, NO_DATABASE, { database: 'down', ...parts }, RETRY_LATER_MS);
    });
    return { status: 'ready', database: 'up', ...parts };
  }
}
