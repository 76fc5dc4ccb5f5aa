import { spawnSync } from 'node:child_process';
import { departures } from './broker-contract';
import { BROKER_PORT, BROKER_URL, Peer, until } from './peer';
import { type ModelRequest, type Responder, Script, say } from './scripted-model';
import { TcpProxy } from './tcp-proxy';
import { type ServerOptions, type TestServer, useServers } from './test-server';

const ERROR_LEVEL = 50;

/** Jest must know before it collects the tests, so this cannot be asynchronous. */
function brokerIsUp() {
  const probe = `net.connect(${BROKER_PORT}, '127.0.0.1', () => process.exit(0))`;
  return spawnSync(process.execPath, ['-e', probe], { timeout: 20_000 }).status === 0;
}

/** Without a broker the suite is skipped, or with CI=true it fails. */
export function describeWithBroker(name: string, suite: () => void) {
  const missing = `There is no RabbitMQ at ${BROKER_URL}`;
  const up = brokerIsUp();
  if (!up && process.env.CI === 'true') throw new Error(`${missing}, and CI=true does not allow skipping.`);
  if (!up) process.stderr.write(`${missing}, so the tests of ${name} are skipped.\n`);
  (up ? describe : describe.skip)(name, suite);
}

const isReflection = ({ lastUser }: ModelRequest) => lastUser.startsWith('The dialogue,');

/** Scripts a server's reflections, which by default are numbered. @returns the requests for them, as they come. */
export function scriptReflections({ model }: TestServer, responder?: Responder) {
  const requests: ModelRequest[] = [];
  model.onRequest((request) => {
    if (!isReflection(request)) return undefined;
    requests.push(request);
    const script = responder ?? say(`Reflection ${requests.length}.`);
    return script instanceof Script ? script : script(request);
  });
  return requests;
}

export const readiness = async (server: TestServer) => (await server.request('GET', '/ready')).body;

export const brokerIs = (state: 'up' | 'down', server: TestServer) =>
  until(async () => (await readiness(server)).broker === state);

export const errorsOf = ({ logs }: TestServer) => logs.filter(({ level }) => level >= ERROR_LEVEL);

/** Gives each test a peer and a proxy. Afterwards it checks all that was published against the AsyncAPI document. */
export function useBroker() {
  const startServer = useServers();
  const rig = {
    peer: undefined as unknown as Peer,
    proxy: undefined as unknown as TcpProxy,

    /** A server that reaches the broker through the proxy. It may not have connected yet. */
    boot(options: ServerOptions = {}) {
      const own = { RMQ_URL: `amqp://127.0.0.1:${rig.proxy.port}`, REFLECTION_INTERVAL_MS: '0' };
      return startServer({ ...options, env: { ...rig.peer.env, ...own, ...options.env } });
    },

    async start(options: ServerOptions = {}) {
      const server = await rig.boot(options);
      await brokerIs('up', server);
      return { server, peer: rig.peer, proxy: rig.proxy, log: server.chat({}, { id: 'valawai:dialogue' }) };
    },
  };

  beforeEach(async () => {
    [rig.peer, rig.proxy] = await Promise.all([Peer.start(), TcpProxy.start(BROKER_PORT)]);
  });
  afterEach(async () => {
    const { peer, proxy } = rig;
    await proxy.close();
    await peer.close();
    expect([
      ...peer.lines.flatMap((body) => departures('dialogue', 'said', body)),
      ...peer.reflections.flatMap((body) => departures('reflections', 'made', body)),
      ...peer.events.flatMap(({ body }) => departures('out', 'event', body)),
    ]).toEqual([]);
  });
  return rig;
}
