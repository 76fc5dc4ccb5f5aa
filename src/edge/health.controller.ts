import { Get } from '@nestjs/common';
import { Gate } from '../authority/gate-rule';
import { Readiness } from '../runtime/readiness';
import { WriteProbe } from '../store/write-probe';
import { Problem, RETRY_LATER_MS } from './problem';
import { TwospeedController } from './twospeed-controller';

@TwospeedController()
export class HealthController {
  constructor(
    private readonly probe: WriteProbe,
    private readonly readiness: Readiness,
  ) {}

  @Get('health')
  @Gate({ lane: 'reflex', access: 'none' })
  health(): { status: 'ok' } {
    return { status: 'ok' };
  }

  @Get('ready')
  @Gate({ lane: 'reflex', access: 'none' })
  async ready(): Promise<Record<string, unknown>> {
    const parts = this.readiness.states();
    await this.probe.run().catch(() => {
      throw new Problem(
        503,
        'The database cannot be reached or written to.',
        { database: 'down', ...parts },
        RETRY_LATER_MS,
      );
    });
    return { status: 'ready', database: 'up', ...parts };
  }
}
