import type { Server } from 'node:http';
import type { OnApplicationBootstrap, OnModuleDestroy, OnModuleInit } from '@nestjs/common';
import type { AbstractHttpAdapter, ApplicationConfig, HttpAdapterHost } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { startApplication } from '../application';
import { Arrivals } from '../conversation/admission/arrivals';
import { prefixRoutes } from '../edge/route-prefix';
import { mount } from './mount';

/** Starts and stops twospeed with its host. */
export class EmbeddedApplication implements OnModuleInit, OnApplicationBootstrap, OnModuleDestroy {
  /** Private at run time too, or the host's injector would lead to Authority. */
  readonly #app: NestFastifyApplication;

  constructor(
    app: NestFastifyApplication,
    /** The provider that the host can inject. */
    readonly shared: unknown,
    private readonly path: string | undefined,
    private readonly host: HttpAdapterHost,
    private readonly hostConfig: ApplicationConfig,
  ) {
    this.#app = app;
  }

  /** At this point the host has registered its routes, but not yet its 404 handler. */
  onModuleInit(): void {
    // A worker or a microservice has no HTTP server.
    const adapter = this.host.httpAdapter as AbstractHttpAdapter<Server> | null | undefined;
    if (!adapter) return;
    mount(this.#app.getHttpAdapter().getInstance(), adapter, Boolean(this.path) && this.path !== '/');
    const arrivals = this.#app.get(Arrivals);
    adapter.getHttpServer().on('connection', () => arrivals.connected());
  }

  /** After every `onModuleInit` of the host, since a turn that is resumed can call the host's skills at once. */
  onApplicationBootstrap(): Promise<void> {
    return startApplication(this.#app, async () => {
      prefixRoutes(this.#app, this.path, this.hostConfig.getGlobalPrefix());
      await this.#app.init();
      await this.#app.getHttpAdapter().getInstance().ready();
    });
  }

  onModuleDestroy(): Promise<void> {
    return this.#app.close();
  }
}
