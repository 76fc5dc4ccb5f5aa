import { type INestApplication, Module, type ModuleMetadata } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { Chat } from './chat';
import { TestServer } from './test-server';

export const PLATFORMS = { Express: () => new ExpressAdapter(), Fastify: () => new FastifyAdapter() };
export const HOST_KEY = 'admin-key';
/** For a twospeed that reaches nothing outside its process. */
export const HOST_SETTINGS = {
  ADMIN_KEYS: HOST_KEY,
  DATABASE_URL: 'sqlite::memory:',
  LOG_LEVEL: 'silent',
  OPENAI_API_KEY: '',
  OPENAI_BASE_URL: '',
  RMQ_ENABLED: false,
};

export function moduleOf(metadata: ModuleMetadata) {
  @Module(metadata)
  class HostModule {}
  return HostModule;
}

/** Starts someone else's Nest application, and closes it after the test. */
export function useHosts(platform: keyof typeof PLATFORMS) {
  const open: INestApplication[] = [];
  afterEach(() => Promise.all(open.splice(0).map((app) => app.close())));

  return async (metadata: ModuleMetadata, configure?: (app: INestApplication) => unknown) => {
    const options = { logger: false as const, abortOnError: false };
    const app = await NestFactory.create(moduleOf(metadata), PLATFORMS[platform](), options);
    open.push(app);
    await configure?.(app);
    await app.listen(0, '127.0.0.1');
    const url = await app.getUrl();
    const at = (base: string) => TestServer.prototype.request.bind({ url: url + base });
    return {
      app,
      url,
      request: at(''),
      chat: (base = '', id = 'ana') =>
        new Chat({ request: at(base) }, id, { pace: 'single' }, { key: HOST_KEY }),
      close: () => (open.splice(open.indexOf(app), 1), app.close()),
    };
  };
}
