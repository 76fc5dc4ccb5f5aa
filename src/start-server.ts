import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { StartError } from '../config/settings';
import { ServerSettings } from '../config/settings/server';
import { createApplication, startApplication } from './application';
import { Arrivals } from './conversation/admission/arrivals';
import { prefixRoutes } from './edge/route-prefix';
import type { TwospeedOptions } from './options';
import { Log, causeOf, nestLogger } from './runtime/log';
import type { Runtime } from './runtime/runtime.module';
import { WHOLE_MODULE } from './twospeed.module';

/** Node's default of 511 drops the rest of a burst, whose clients then wait many seconds. The system may allow fewer. */
const LISTEN_BACKLOG = 65_535;

type ServerRuntime = Partial<Runtime> & { readonly options?: TwospeedOptions };

/** Builds the application and has it listen. @throws StartError for what the admin can put right. */
export async function startServer(runtime: ServerRuntime): Promise<NestFastifyApplication> {
  return listen(await createServer(runtime), runtime.options?.path);
}

/** Nest would log a failed start with its stack, so it gets the log only once the server is listening. */
export function createServer(runtime: ServerRuntime): Promise<NestFastifyApplication> {
  return createApplication(WHOLE_MODULE, runtime, false);
}

/** @throws StartError if the path, the database or the address cannot be used. */
export async function listen(app: NestFastifyApplication, path?: string): Promise<NestFastifyApplication> {
  const { host, port } = app.get(ServerSettings);
  const arrivals = app.get(Arrivals);
  app.getHttpServer().on('connection', () => arrivals.connected());
  await startApplication(app, async () => {
    prefixRoutes(app, path);
    await app.listen({ port, host, backlog: LISTEN_BACKLOG }).catch((error: unknown) => {
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      throw new StartError([`HOST and PORT: cannot listen on ${host}:${port}: ${causeOf(error)}`]);
    });
  });
  app.useLogger(nestLogger(app.get(Log)));
  return app;
}
