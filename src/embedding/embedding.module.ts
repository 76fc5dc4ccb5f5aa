import {
  type Abstract,
  ConfigurableModuleBuilder,
  type ConfigurableModuleAsyncOptions,
  type DynamicModule,
  Module,
  type Type,
} from '@nestjs/common';
import { ApplicationConfig, DiscoveryModule, DiscoveryService, HttpAdapterHost } from '@nestjs/core';
import { readEmbeddedSettings } from '../../config/read-settings';
import { createApplication } from '../application';
import type { TwospeedOptions } from '../options';
import { EmbeddedApplication } from './embedded-application';

/** `useFactory` with `inject`, or `useClass` or `useExisting` with a `createTwospeedOptions` method. */
export type TwospeedAsyncOptions = ConfigurableModuleAsyncOptions<TwospeedOptions, 'createTwospeedOptions'>;

const { ConfigurableModuleClass, MODULE_OPTIONS_TOKEN } = new ConfigurableModuleBuilder<TwospeedOptions>()
  .setFactoryMethodName('createTwospeedOptions')
  .build();

/**
 * All that a host application imports. twospeed keeps an injector and a router of its own, as Nest applies global
 * guards, pipes, interceptors and message transports to every controller in an application.
 */
@Module({ imports: [DiscoveryModule] })
export class EmbeddingModule {
  /** @param shared the providers of `module` that the host can inject. */
  static of(module: Type, shared: readonly Abstract<unknown>[], given: TwospeedAsyncOptions): DynamicModule {
    const { imports, providers = [] } = ConfigurableModuleClass.registerAsync(given);
    const application = {
      provide: EmbeddedApplication,
      inject: [MODULE_OPTIONS_TOKEN, DiscoveryService, HttpAdapterHost, ApplicationConfig],
      useFactory: async (
        options: TwospeedOptions,
        discovery: DiscoveryService,
        host: HttpAdapterHost,
        hostConfig: ApplicationConfig,
      ) => {
        const settings = readEmbeddedSettings(options.settings);
        const app = await createApplication(module, { settings, options, discovery });
        const instances = new Map(shared.map((token) => [token, app.get<unknown>(token)]));
        return new EmbeddedApplication(app, instances, options.path, host, hostConfig);
      },
    };
    const exports = shared.map((provide) => ({
      provide,
      inject: [EmbeddedApplication],
      useFactory: (embedded: EmbeddedApplication): unknown => embedded.shared.get(provide),
    }));
    return {
      module: EmbeddingModule,
      global: true,
      imports,
      providers: [...providers, application, ...exports],
      exports,
    };
  }
}
