import { HttpAdapterHost, NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { StartError } from '../config/settings';
import { ServerSettings } from '../config/settings/server';
import { AppModule } from './app.module';
import { attachBroker } from './broker/attach-broker';
import { Arrivals } from './conversation/admission/arrivals';
import { acceptOnlyJson } from './edge/json-body';
import { invalid } from './edge/problem';
import { ProblemFilter, sendProblem } from './edge/problem.filter';
import { ApiDocument } from './operations/api-document';
import { Log, causeOf, nestLogger } from './runtime/log';
import type { Runtime } from './runtime/runtime.module';
import { StorageError } from './store/storage-error';

/** As long as a request line may be, so that an id that is too long gets our 400 and not the router's 404. */
const MAX_PATH_PARAMETER_CHARS = 16_384;
const REQUEST_ARRIVAL_TIMEOUT_MS = 60_000;
/** Node's 511 drops the rest of a burst, whose clients then wait many seconds. The system may allow fewer. */
const LISTEN_BACKLOG = 65_535;

/** Builds the application and has it listen. @throws StartError for what the admin can put right. */
export async function startServer(runtime: Partial<Runtime>): Promise<NestFastifyApplication> {
  return listen(await createServer(runtime));
}

/** @throws StartError for a bad setting, or a bad file that one names. */
export async function createServer(runtime: Partial<Runtime> = {}): Promise<NestFastifyApplication> {
  const adapter: FastifyAdapter = new FastifyAdapter({
    requestTimeout: REQUEST_ARRIVAL_TIMEOUT_MS,
    forceCloseConnections: true,
    routerOptions: { maxParamLength: MAX_PATH_PARAMETER_CHARS },
    frameworkErrors: (_error: Error, _request: unknown, reply: FastifyReply) =>
      sendProblem(adapter, reply, invalid({ field: 'path', detail: 'The path must be URL-encoded UTF-8' })),
  });
  // Nest would log a failed start with its stack, so it gets the log only once the server is listening.
  const options = { bodyParser: false, abortOnError: false, logger: false as const };
  const app = await NestFactory.create<NestFastifyApplication>(AppModule.with(runtime), adapter, options);
  const settings = app.get(ServerSettings);
  acceptOnlyJson(adapter.getInstance<FastifyInstance>(), settings.maxBodyBytes);
  // For errors that come before any handler, such as an unknown path or a body that is not JSON.
  app.useGlobalFilters(new ProblemFilter(settings, app.get(Log), app.get(HttpAdapterHost)));
  app.get(ApiDocument).describe(app);
  attachBroker(app);
  const arrivals = app.get(Arrivals);
  app.getHttpServer().on('connection', () => arrivals.connected());
  return app;
}

/** @throws StartError if the database or the address cannot be used. */
export async function listen(app: NestFastifyApplication): Promise<NestFastifyApplication> {
  const { host, port } = app.get(ServerSettings);
  try {
    await app.listen({ port, host, backlog: LISTEN_BACKLOG });
  } catch (error) {
    await app.close();
    if (error instanceof StorageError) throw new StartError([`DATABASE_URL: ${error.message}`]);
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new StartError([`HOST and PORT: cannot listen on ${host}:${port}: ${causeOf(error)}`]);
  }
  app.useLogger(nestLogger(app.get(Log)));
  return app;
}
