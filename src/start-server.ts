import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { StartError } from '../config/settings';
import { AppModule } from './app.module';
import { attachBroker } from './broker/attach-broker';
import { Arrivals } from './conversation/admission/arrivals';
import { acceptOnlyJson } from './edge/json-body';
import { invalid } from './edge/problem';
import { ProblemFilter, sendProblem } from './edge/problem.filter';
import { causeOf, nestLogger } from './runtime/log';
import type { Runtime } from './runtime/runtime.module';
import { StorageError } from './store/storage-error';

/** As long as a request line may be, so that an id that is too long gets our 400 and not the router's 404. */
const MAX_PATH_PARAMETER_CHARS = 16_384;
const REQUEST_ARRIVAL_TIMEOUT_MS = 60_000;
/** Node's 511 drops the rest of a burst, whose clients then wait many seconds. The system may allow fewer. */
const LISTEN_BACKLOG = 65_535;

/** Builds the application and has it listen. @throws StartError for what the admin can put right. */
export async function startServer(runtime: Runtime): Promise<NestFastifyApplication> {
  const { host, port, maxBodyBytes } = runtime.settings.server;
  const adapter = new FastifyAdapter({
    bodyLimit: maxBodyBytes,
    requestTimeout: REQUEST_ARRIVAL_TIMEOUT_MS,
    forceCloseConnections: true,
    routerOptions: { maxParamLength: MAX_PATH_PARAMETER_CHARS },
    frameworkErrors: (_error: Error, _request: unknown, reply: FastifyReply) =>
      sendProblem(reply, invalid({ field: 'path', detail: 'The path must be URL-encoded UTF-8' })),
  });
  acceptOnlyJson(adapter.getInstance<FastifyInstance>());

  // Nest would log a failed start with its stack, so it gets the log only once the server is listening.
  const options = { bodyParser: false, abortOnError: false, logger: false as const };
  const app = await NestFactory.create<NestFastifyApplication>(AppModule.with(runtime), adapter, options);
  // For errors that come before any handler, such as an unknown path or a body that is not JSON.
  app.useGlobalFilters(new ProblemFilter(runtime.settings.server, runtime.log));
  attachBroker(app);
  const arrivals = app.get(Arrivals);
  app.getHttpServer().on('connection', () => arrivals.connected());
  try {
    await app.listen({ port, host, backlog: LISTEN_BACKLOG });
  } catch (error) {
    await app.close();
    if (error instanceof StorageError) throw new StartError([`DATABASE_URL: ${error.message}`]);
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new StartError([`HOST and PORT: cannot listen on ${host}:${port}: ${causeOf(error)}`]);
  }
  app.useLogger(nestLogger(runtime.log));
  return app;
}
