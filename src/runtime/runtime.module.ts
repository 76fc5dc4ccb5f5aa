import { type DynamicModule, Module, type Provider } from '@nestjs/common';
import { ConfigModule, registerAs } from '@nestjs/config';
import { DiscoveryService } from '@nestjs/core';
import { readSettings } from '../../config/read-settings';
import { Settings, sectionsOf } from '../../config/settings';
import { Clock, SystemClock } from './clock';
import { Log, createLog } from './log';
import { Metrics } from './metrics';
import { Readiness } from './readiness';

/** The token of the `TwospeedOptions`. */
export const OPTIONS = Symbol('TwospeedOptions');

/** What a caller may supply in place of the environment's settings, the system clock and the log on stdout. */
export interface Runtime {
  readonly settings: Settings;
  readonly clock: Clock;
  readonly log: Log;
  readonly options?: object;
  /** Lists the providers of the host application, where there is one. */
  readonly discovery?: DiscoveryService;
}

/**
 * The settings are the `twospeed` namespace of the application's `ConfigModule`. Each section can also be injected by
 * its class. `DiscoveryService` comes from here too: that of `DiscoveryModule` would not see the host's providers.
 */
@Module({})
export class RuntimeModule {
  static with({ settings, clock, log, options = {}, discovery }: Partial<Runtime>): DynamicModule {
    const config = registerAs('twospeed', () => settings ?? readSettings());
    const providers: Provider[] = [
      { provide: Settings, useExisting: config.KEY },
      ...sectionsOf(new Settings()).map(([name, section]) => ({
        provide: section.constructor,
        inject: [Settings],
        useFactory: (all: Settings) => all[name as keyof Settings],
      })),
      { provide: Clock, useValue: clock ?? new SystemClock() },
      {
        provide: Log,
        inject: [Settings],
        useFactory: ({ server }: Settings) => log ?? createLog(server.logLevel),
      },
      { provide: OPTIONS, useValue: options },
      discovery ? { provide: DiscoveryService, useValue: discovery } : DiscoveryService,
      Metrics,
      Readiness,
    ];
    const imports = [ConfigModule.forFeature(config)];
    return { module: RuntimeModule, global: true, imports, providers, exports: providers };
  }
}
