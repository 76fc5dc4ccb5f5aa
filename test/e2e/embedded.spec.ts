// @sandbox: a host's own tests run twospeed in one.
import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import type { Server } from 'node:http';
import {
  Body,
  Controller,
  Get,
  type INestApplication,
  Injectable,
  Logger,
  Post,
  VersioningType,
} from '@nestjs/common';
import { ConfigModule, ConfigService } from '@nestjs/config';
import { HttpAdapterHost, NestFactory } from '@nestjs/core';
import { Server as Transport } from '@nestjs/microservices';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import { Test } from '@nestjs/testing';
import { register } from 'prom-client';
import { map } from 'rxjs';
import { WebSocketServer } from 'ws';
import { readEmbeddedSettings } from '../../config/read-settings';
import { Conversations, TwospeedModule, type TwospeedOptions } from '../../src';
import { Authority } from '../../src/authority/authority';
import { describeWithBroker } from '../support/broker';
import { HOST_KEY, HOST_SETTINGS, PLATFORMS, moduleOf, useHosts } from '../support/platforms';
import { Peer, until } from '../support/peer';
import { connectFor, readUntil } from '../support/raw-http';
import { RelaySocket } from '../support/relay-socket';
import { useServers } from '../support/test-server';

const startStock = useServers();
const key = HOST_KEY;
const bearer = { authorization: `Bearer ${key}` };
const FIGS = 'add figs to my shopping list';
const ADDED = [expect.stringContaining('figs')];
const FORM = { 'content-type': 'application/x-www-form-urlencoded' };

const twospeed = (options: TwospeedOptions = {}) =>
  TwospeedModule.forRoot({ ...options, settings: { ...HOST_SETTINGS, ...options.settings } });

@Controller()
class ShopController {
  @Get(['/', 'health'])
  home() {
    return { from: 'shop' };
  }

  @Post(['orders', 'v1/explain/reply'])
  order(@Body() body: unknown) {
    return { body };
  }
}
const ShopModule = moduleOf({ controllers: [ShopController] });

afterEach(() => jest.restoreAllMocks());

describe.each(['Express', 'Fastify'] as const)('in an application on %s', (platform) => {
  const start = useHosts(platform);

  it("holds a conversation, and leaves the host's routes, bodies and errors as they were", async () => {
    const answersOf = async ({ request }: Awaited<ReturnType<typeof start>>) => {
      const answers = await Promise.all([
        request('GET', '/'),
        request('GET', '/health'),
        request('GET', '/nowhere'),
        request('GET', '/%E0%A4%A'),
        request('POST', '/orders', 'fruit=figs', { headers: FORM }),
        request('POST', '/orders', { note: 'x'.repeat(5000) }),
        request('POST', '/orders', '{"cut'),
        request('POST', '/v1/explain/reply', { ours: false }),
      ]);
      return answers.map(({ status, headers, text }) => [status, headers.get('content-type'), text]);
    };
    const host = await start({ imports: [twospeed({ settings: { MAX_BODY_BYTES: 1000 } }), ShopModule] });
    const alone = await answersOf(await start({ imports: [ShopModule] }));
    expect(alone.map(([status]) => status)).toEqual([200, 200, 404, expect.anything(), 201, 201, 400, 201]);
    expect(await answersOf(host)).toEqual(alone);
    expect(await host.chat().ask(FIGS)).toEqual(ADDED);
    expect(await host.chat('', 'é/'.repeat(100)).ask(FIGS)).toEqual(ADDED);
  });

  it('applies its own rules to its own bodies', async () => {
    const { request } = await start({ imports: [twospeed({ settings: { MAX_BODY_BYTES: 2_000_000 } })] });
    const post = async (body: unknown, headers?: Record<string, string>) => {
      const answer = await request('POST', '/edge/register', body, { headers });
      return [answer.status, answer.body.detail];
    };
    const user_phone = '+15555550123';
    expect(await post({ user_phone, padding: 'x'.repeat(1_500_000) })).toEqual([200, undefined]);
    expect(await post({ padding: 'x'.repeat(2_000_000) })).toEqual([
      413,
      expect.stringContaining('MAX_BODY'),
    ]);
    expect(await post('user_phone=1', FORM)).toEqual([415, 'Content-Type must be application/json.']);
    expect(await post('{"cut')).toEqual([400, expect.stringContaining('not valid JSON')]);
    const headers = { 'content-type': 'multipart/form-data; boundary=x' };
    expect((await request('POST', '/photo/upload', '--x--', { key, headers })).status).toBe(200);
  });

  it('is not changed by global guards, pipes, interceptors, filters or versions, and passes through middleware', async () => {
    const host = await start({ imports: [twospeed({ path: 'agent' }), ShopModule] }, (app) => {
      app.useGlobalGuards({ canActivate: (context) => context.getArgByIndex<Request>(0).method === 'GET' });
      app.useGlobalPipes({ transform: () => 'changed' });
      app.useGlobalInterceptors({
        intercept: (_, next) => next.handle().pipe(map((data: unknown) => ({ data }))),
      });
      app.useGlobalFilters({
        catch: (_, http) => void app.getHttpAdapter().reply(http.switchToHttp().getResponse(), 'no', 418),
      });
      app.enableVersioning({ type: VersioningType.URI, defaultVersion: '7' });
      app.enableCors();
    });
    expect((await host.request('GET', '/v7/health')).body).toEqual({ data: { from: 'shop' } });
    expect((await host.request('POST', '/v7/orders', {})).status).toBe(418);
    const chat = host.chat('/agent');
    expect(await chat.ask(FIGS)).toEqual(ADDED);
    const { status, body, headers } = await chat.post({ text: 5 });
    expect([status, body]).toMatchObject([400, { errors: [{ field: 'text' }] }]);
    expect(headers.get('access-control-allow-origin')).toBe('*');
  });

  it('serves everything under the global prefix and a path from forRootAsync', async () => {
    const module = TwospeedModule.forRootAsync({
      imports: [ConfigModule.forRoot({ ignoreEnvFile: true, load: [() => ({ path: '/support/agent/' })] })],
      inject: [ConfigService],
      useFactory: (config: ConfigService) => ({ path: config.get('path'), settings: HOST_SETTINGS }),
    });
    const host = await start({ imports: [module] }, (app) => app.setGlobalPrefix('api'));
    const base = '/api/support/agent';
    expect(await host.chat(base).ask(FIGS)).toEqual(ADDED);
    expect((await host.request('GET', '/v1/skills', undefined, { key })).status).toBe(404);

    for (const page of [`${base}?c=ana`, `${base}/docs`]) {
      const response = await fetch(host.url + page);
      const script = /src="([^"]+\.js)"/.exec(await response.text())![1]!;
      expect([page, (await fetch(new URL(script, response.url))).status]).toEqual([page, 200]);
    }
    const { paths } = (await host.request('GET', `${base}/openapi.json`)).body;
    expect(paths).toHaveProperty([`${base}/v1/events`]);
    await (await RelaySocket.open(`${host.url}${base}/edge/ws`, { headers: bearer })).ping();
  });

  it("leaves a single-page app's wildcard to the host, except under its own path", async () => {
    @Injectable()
    class Pages {
      constructor(private readonly host: HttpAdapterHost) {}

      onModuleInit() {
        const { httpAdapter } = this.host;
        const wildcard = platform === 'Express' ? '/{*any}' : '/*';
        httpAdapter.get(
          wildcard,
          (_: unknown, response: unknown) => void httpAdapter.reply(response, 'shop'),
        );
      }
    }
    const texts = async (path: string, ...urls: string[]) => {
      const { request } = await start({ imports: [twospeed({ path })], providers: [Pages] });
      return Promise.all(urls.map(async (url) => (await request('GET', url)).text));
    };
    expect(await texts('', '/', '/docs/theirs.js')).toEqual(['shop', 'shop']);
    expect(await texts('agent', '/', '/agent/health')).toEqual(['shop', '{"status":"ok"}']);
  });

  it("shares the server's upgrades with a WebSocket server that refuses other paths", async () => {
    const { app, url, request } = await start({ imports: [twospeed(), ShopModule] });
    const offer = { connection: 'upgrade', upgrade: 'h2c' };
    const order = await connectFor(`${url}/orders`, { headers: offer, body: { fruit: 'figs' } });
    expect(await readUntil(order, 'figs')).toBe('{"body":{"fruit":"figs"}}');

    new WebSocketServer({ server: app.getHttpServer() as Server, path: '/live' });
    await (await RelaySocket.open(`${url}/live`)).close();
    await expect(RelaySocket.open(`${url}/edge/ws`)).rejects.toThrow('401');
    const socket = await RelaySocket.open(`${url}/edge/ws`, { headers: bearer });
    await request('POST', '/edge/message', { thread_id: 't', sender: 'Ana', text: FIGS }, { key });
    await until(() => socket.texts.some((text) => String(text).includes('figs')));
  });

  it('ends its streams and sockets when the host closes', async () => {
    const host = await start({ imports: [twospeed()] });
    const headers = { ...bearer, accept: 'text/event-stream' };
    const stream = await connectFor(`${host.url}/v1/events`, { headers });
    const socket = await RelaySocket.open(`${host.url}/edge/ws`, { headers: bearer });
    const chunks: unknown[] = [];
    const ended = once(
      stream.on('data', (chunk) => chunks.push(chunk)),
      'end',
    );
    await host.chat().ask(FIGS);
    await until(() => chunks.join('').includes('completed'));
    await Promise.all([host.close(), ended]);
    expect(await socket.closed).toBe(1012);
  });

  it("gives a turn none of the request's AsyncLocalStorage, as it may serve another person's next", async () => {
    const user = new AsyncLocalStorage<string>();
    const seen: unknown[] = [];
    const context = () => void seen.push(user.getStore());
    const host = await start({ imports: [twospeed({ context })] }, (app) =>
      app.use((_request: unknown, _response: unknown, next: () => void) => user.run('Ana', next)),
    );
    await host.chat().ask(FIGS);
    const afterwards = await user.run('Bo', async () => {
      await host.app.get(Conversations).post('bo', { text: FIGS });
      return user.getStore();
    });
    await until(() => seen.length === 2);
    expect([seen, afterwards]).toEqual([[undefined, undefined], 'Bo']);
  });

  it('answers 401 with no keys', async () => {
    const { request } = await start({ imports: [twospeed({ settings: { ADMIN_KEYS: '' } })] });
    expect(await request('POST', '/v1/conversations/ana/events', { text: 'hi' })).toMatchObject({
      status: 401,
      body: { detail: expect.stringContaining('Set API_KEYS') },
    });
  });
});

describe('in any application', () => {
  const start = useHosts('Express');

  it('adds nothing to its documents, transports, configuration, metrics or process, and keeps its logger', async () => {
    const events = ['SIGTERM', 'SIGINT', 'uncaughtException', 'unhandledRejection'];
    const before = events.map((event) => process.listenerCount(event));
    const overrideLogger = jest.spyOn(Logger, 'overrideLogger');
    const { app, request } = await start({
      imports: [ConfigModule.forRoot({ ignoreEnvFile: true }), twospeed({ path: 'agent' }), ShopModule],
    });
    expect((await request('GET', '/agent/metrics', undefined, { key })).status).toBe(200);
    const transport = new (class extends Transport {
      listen = jest.fn();
      close = jest.fn();
      on = jest.fn();
      unwrap = jest.fn();
    })();
    app.connectMicroservice({ strategy: transport });

    const { paths } = SwaggerModule.createDocument(app, new DocumentBuilder().build());
    expect(Object.keys(paths).sort()).toEqual(['/', '/health', '/orders', '/v1/explain/reply']);
    expect((await request('GET', '/agent/openapi.json')).text).not.toContain('/orders');
    expect(transport.getHandlers().size).toBe(0);
    expect(app.get(ConfigService).get('twospeed')).toBeUndefined();
    expect(register.getMetricsAsArray()).toEqual([]);
    expect(events.map((event) => process.listenerCount(event))).toEqual(before);
    // The host's own `logger: false`.
    expect(overrideLogger).toHaveBeenCalledTimes(1);
    expect(() => app.get(Authority)).toThrow('could not find');
  });

  it("puts settings over the environment, and takes neither the host's database nor its address", async () => {
    const env = {
      AGENT_NAME: 'Env',
      SPEAKER: 'Env',
      REFLECTIONS_INTERFACE_KEY: 'env',
      PORT: '/run/shop.sock',
    };
    jest.replaceProperty(process, 'env', { ...process.env, ...env, DATABASE_URL: 'mysql://shop' });
    expect(readEmbeddedSettings().server.databaseUrl).toBe('sqlite:data/twospeed.db');
    const settings = {
      AGENT_NAME: 'Pip',
      SPEAKER: undefined,
      REFLECT_INTERFACE_KEY: 'given',
      MAX_READERS: 7,
    };
    const { request } = await start({ imports: [twospeed({ settings })] });
    expect((await request('GET', '/v1/config', undefined, { key })).body).toMatchObject({
      AGENT_NAME: 'Pip',
      SPEAKER: 'Env',
      REFLECTIONS_INTERFACE_KEY: 'given',
      MAX_READERS: 7,
    });
  });

  it.each([
    [{ settings: { AGENT_NAM: 'Pip' } }, '"AGENT_NAM" is not a setting'],
    [{ settings: { MAX_READERS: -1 } }, 'MAX_READERS must be a whole number'],
    [{ settings: { API_KEYS: ['secret'] as never } }, 'API_KEYS must be a string, a number or a boolean'],
    [{ skill: [] } as TwospeedOptions, '"skill" is not an option'],
    [{ path: 'a/:b' }, 'path must be like "agent"'],
  ])('stops the start for %j', (options, problem) =>
    expect(start({ imports: [twospeed(options)] })).rejects.toThrow(problem),
  );

  it.each([
    [undefined, 'The options must be an object'],
    [{ settings: null }, 'settings must be an object'],
  ])('stops the start when the factory gives %j', (options, problem) => {
    const imports = [TwospeedModule.forRootAsync({ useFactory: () => options as never })];
    return expect(start({ imports })).rejects.toThrow(problem);
  });

  it('can be exported, and imported again, by the name of its class', async () => {
    const agent = moduleOf({ imports: [twospeed()], exports: [TwospeedModule] });
    const host = await start({ imports: [agent, moduleOf({ imports: [TwospeedModule] })] });
    expect(await host.chat().ask(FIGS)).toEqual(ADDED);
  });

  it('takes a body that the host has already read', async () => {
    const host = await start({ imports: [twospeed()] }, (app) =>
      (app as NestExpressApplication).useBodyParser('json', { type: () => true }),
    );
    expect(await host.chat().ask(FIGS)).toEqual(ADDED);
  });

  it('starts in a testing module, from a class of options', async () => {
    @Injectable()
    class Options {
      createTwospeedOptions = () => ({ settings: HOST_SETTINGS });
    }
    const imports = [TwospeedModule.forRootAsync({ useClass: Options })];
    const module = await Test.createTestingModule({ imports }).compile();
    const app: INestApplication = module.createNestApplication(PLATFORMS.Fastify());
    await app.listen(0, '127.0.0.1');
    const response = await fetch(`${await app.getUrl()}/ready`).finally(() => app.close());
    expect(response.status).toBe(200);
  });
});

it('closes without having started', async () => {
  const module = await Test.createTestingModule({ imports: [twospeed()] }).compile();
  await expect(module.close()).resolves.toBeUndefined();
});

it('puts the stock server under a path too', async () => {
  const server = await startStock({ model: false, twospeed: { path: 'agent' } });
  const status = async (path: string) => (await server.request('GET', path)).status;
  expect(await Promise.all(['/agent', '/agent/v1/skills', '/v1/skills'].map(status))).toEqual([
    200, 200, 404,
  ]);
  await (await RelaySocket.open(`${server.url}/agent/edge/ws`)).ping();
});

describeWithBroker('in a worker with no HTTP server', () => {
  it('answers over the broker', async () => {
    const peer = await Peer.start();
    const settings = { ...peer.env, RMQ_ENABLED: true, RMQ_EVENTS: true };
    const worker = await NestFactory.createApplicationContext(
      moduleOf({ imports: [twospeed({ settings })] }),
      {
        logger: false,
      },
    );
    try {
      // Until its queue is bound, nobody hears.
      await until(async () => {
        await peer.post({ conversation_id: 'ana', id: 'm1', text: FIGS });
        return peer.events.some(({ body }) => body.state === 'completed');
      });
      expect(JSON.stringify(peer.events)).toContain('Added');
    } finally {
      await worker.close();
      await peer.close();
    }
  });
});
