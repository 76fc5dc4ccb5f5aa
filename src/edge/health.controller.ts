import { Controller, Get } from '@nestjs/common';
import { Gate } from '../authority/gate-rule';
import { Readiness } from '../runtime/readiness';
import { ConversationStore } from '../store/conversation-store';
import { Problem } from './problem';

@Controller()
export class HealthController {
  constructor(
    private readonly store: ConversationStore,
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
    await this.store.list('', 1).catch(() => {
      throw new Problem(503, 'The database cannot be read.', { database: 'down', ...parts });
    });
    return { status: 'ready', database: 'up', ...parts };
  }
}
