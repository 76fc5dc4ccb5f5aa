import {
  type Abstract,
  ConfigurableModuleBuilder,
  type ConfigurableModuleAsyncOptions,
  type DynamicModule,
} from '@nestjs/common';
import { ApplicationConfig, DiscoveryModule, DiscoveryService, HttpAdapterHost } from '@nestjs/core';
import { readEmbeddedSettings } from '../../config/read-settings';
import { createApplication } from '../application';
import { type TwospeedOptions, checkOptions } from '../options';
import { EmbeddedApplication } from './embedded-application';

/** `useFactory` with `inject`, or `useClass` or `useExisting` with a `createTwospeedOptions` method. */
export type TwospeedAsyncOptions = ConfigurableModuleAsyncOptions<TwospeedOptions, 'createTwospeedOptions'>;

const { ConfigurableModuleClass, MODULE_OPTIONS_TOKEN } = new ConfigurableModuleBuilder<TwospeedOptions>()
  .setFactoryMethodName('createTwospeedOptions')
  .build();

/**
 * What a host application imports in place of `whole`. twospeed keeps an injector and a router of its own, as Nest
 * applies global guards, pipes, interceptors and message transports to every controller in an application.
 * @param shared the one provider of `whole` that the host can inject.
 */
export function embed(
  whole: DynamicModule,
  shared: Abstract<unknown>,
  given: TwospeedAsyncOptions,
): DynamicModule {
  const { imports = [], providers = [] } = ConfigurableModuleClass.registerAsync(given);
  const application = {
    provide: EmbeddedApplication,
    inject: [MODULE_OPTIONS_TOKEN, DiscoveryService, HttpAdapterHost, ApplicationConfig],
    useFactory: async (
      options: TwospeedOptions,
      discovery: DiscoveryService,
      host: HttpAdapterHost,
      hostConfig: ApplicationConfig,
    ) => {
      checkOptions(options);
      const settings = readEmbeddedSettings(options.settings);
      const app = await createApplication(whole, { settings, options, discovery });
      return new EmbeddedApplication(app, app.get(shared), options.path, host, hostConfig);
    },
  };
  const exported = {
    provide: shared,
    inject: [EmbeddedApplication],
    useFactory: (embedded: EmbeddedApplication): unknown => embedded.shared,
  };
  return {
    module: whole.module,
    global: true,
    imports: [DiscoveryModule, ...imports],
    providers: [...providers, application, exported],
    exports: [exported],
  };
}
