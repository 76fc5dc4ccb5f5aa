import { Get } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiServiceUnavailableResponse, ApiTags } from '@nestjs/swagger';
import { Gate } from '../authority/gate-rule';
import { Readiness } from '../runtime/readiness';
import { WriteProbe } from '../store/write-probe';
import { OkDto, ReadinessDto } from './health.dto';
import { Problem, RETRY_LATER_MS } from './problem';
import { TwospeedController } from './twospeed-controller';

@ApiTags('Service')
@TwospeedController()
export class HealthController {
  constructor(
    private readonly probe: WriteProbe,
    private readonly readiness: Readiness,
  ) {}

  @Get('health')
  @Gate({ lane: 'reflex', access: 'none' })
  @ApiOperation({ operationId: 'health', summary: 'Is it alive?' })
  @ApiOkResponse({ type: OkDto, description: 'It is.' })
  health(): OkDto {
    return { status: 'ok' };
  }

  @Get('ready')
  @Gate({ lane: 'reflex', access: 'none' })
  @ApiOperation({ operationId: 'ready', summary: 'Is it ready?' })
  @ApiOkResponse({
    type: ReadinessDto,
    description: 'It is. The log has the cause of any part that is down.',
  })
  @ApiServiceUnavailableResponse({ description: 'The database cannot be reached or written to.' })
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
