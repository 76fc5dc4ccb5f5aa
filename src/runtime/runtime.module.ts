import { type DynamicModule, Module } from '@nestjs/common';
import { Settings, sectionsOf } from '../../config/settings';
import { Clock } from './clock';
import { Log } from './log';
import { Metrics } from './metrics';
import { Readiness } from './readiness';

/** What the process hands to the application. */
export interface Runtime {
  readonly settings: Settings;
  readonly clock: Clock;
  readonly log: Log;
}

@Module({})
export class RuntimeModule {
  static with({ settings, clock, log }: Runtime): DynamicModule {
    const providers = [
      { provide: Clock, useValue: clock },
      { provide: Log, useValue: log },
      { provide: Metrics, useValue: new Metrics() },
      { provide: Readiness, useValue: new Readiness() },
      { provide: Settings, useValue: settings },
      ...sectionsOf(settings).map(([, section]) => ({ provide: section.constructor, useValue: section })),
    ];
    return { module: RuntimeModule, global: true, providers, exports: providers };
  }
}
