import type { DynamicModule, NestApplicationOptions } from '@nestjs/common';
import { ApplicationConfig } from '@nestjs/core';
import { NestFactoryStatic } from '@nestjs/core/nest-factory';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { StartError } from '../config/settings';
import { ServerSettings } from '../config/settings/server';
import { attachBroker } from './broker/attach-broker';
import { applyCors } from './edge/browser/cors';
import { acceptOnlyJson } from './edge/json-body';
import { invalid } from './edge/problem';
import { ProblemFilter, sendProblem } from './edge/problem.filter';
import { ApiDocument } from './operations/api-document';
import { Log } from './runtime/log';
import { type Runtime, RuntimeModule } from './runtime/runtime.module';
import { StorageError } from './store/storage-error';

/** As long as a request line may be, so that an id that is too long gets our 400 and not the router's 404. */
const MAX_PATH_PARAMETER_CHARS = 16_384;
const REQUEST_ARRIVAL_TIMEOUT_MS = 60_000;

/**
 * twospeed as a Nest application, not yet started.
 * @throws StartError for a bad setting, or a bad file that one names.
 */
export async function createApplication(
  { module, imports = [] }: DynamicModule,
  runtime: Partial<Runtime>,
  logger?: NestApplicationOptions['logger'],
): Promise<NestFastifyApplication> {
  const adapter = new FastifyAdapter({
    requestTimeout: REQUEST_ARRIVAL_TIMEOUT_MS,
    forceCloseConnections: true,
    routerOptions: { maxParamLength: MAX_PATH_PARAMETER_CHARS },
    frameworkErrors: (_error: Error, _request: unknown, reply: FastifyReply) =>
      sendProblem(reply, invalid({ field: 'path', detail: 'The path must be URL-encoded UTF-8' })),
  });
  // The shared `NestFactory` keeps its last options, and may be in the middle of building a host application.
  const app = await new NestFactoryStatic().create<NestFastifyApplication>(
    { module, imports: [...imports, RuntimeModule.with(runtime)] },
    adapter,
    { bodyParser: false, abortOnError: false, autoFlushLogs: false, logger },
  );
  const settings = app.get(ServerSettings);
  acceptOnlyJson(adapter.getInstance<FastifyInstance>(), settings.maxBodyBytes);
  if (settings.corsOrigins) openToOrigins(app, settings);
  // For errors that come before any handler, such as an unknown path or a body that is not JSON.
  app.useGlobalFilters(new ProblemFilter(settings, app.get(Log)));
  app.get(ApiDocument).describe(app);
  attachBroker(app);
  return app;
}

/** A hook, because Nest's middleware on Fastify cannot take a request that comes from a host on Express. */
function openToOrigins(app: NestFastifyApplication, settings: ServerSettings): void {
  const config = app.get(ApplicationConfig);
  const fastify = app.getHttpAdapter().getInstance();
  fastify.addHook('onRequest', ({ raw, url }, reply, next) => {
    if (!url.startsWith(`${config.getGlobalPrefix()}/v1/`) || !applyCors(settings, raw, reply.raw)) next();
  });
}

/** Runs `start`, and closes the application if that fails. @throws StartError for what the admin can put right. */
export async function startApplication(
  app: NestFastifyApplication,
  start: () => Promise<unknown>,
): Promise<void> {
  try {
    await start();
  } catch (error) {
    await app.close();
    throw error instanceof StorageError ? new StartError([`DATABASE_URL: ${error.message}`]) : error;
  }
  // Last, so that a failed start takes no message from a queue.
  await app.startAllMicroservices();
}
