import { setTimeout as sleep } from 'node:timers/promises';
import { EdgeChannel } from '../../src/edge/agents/edge-channel';
import { DialogueChannel } from '../../src/valawai/dialogue-channel';
import { brokerIs, describeWithBroker, scriptReflections, useBroker } from '../support/broker';
import { itKeepsTheChannelContract } from '../support/channel-contract';
import { until } from '../support/peer';
import { Relay } from '../support/relay';
import { stall } from '../support/scripted-model';
import { tablesThatMention } from '../support/stored';
import { type TestServer, useServers } from '../support/test-server';

const outboxIsEmpty = (server: TestServer) =>
  until(async () => !(await tablesThatMention(server, 'parts')).includes('outbox'));

describe.each(['newest', 'older'] as const)('the socket of the %s edge agent', (generation) => {
  const start = useServers();

  itKeepsTheChannelContract(async ({ env, skills }) => {
    const times = { EDGE_ACK_TIMEOUT_MS: '600000', EDGE_SCHEDULE_GAP_MS: '0', EDGE_SCHEDULE_TICK_MS: '0' };
    const server = await start({ env: { ...times, ...env }, skills });
    const relay = new Relay(server, generation);
    const sockets = [await relay.connect()];
    const socket = () => sockets.at(-1)!;
    // The server learns which commands a socket knows from its first bubble.
    await relay.say('hi', { thread: 'another' });
    await socket().showing(1);
    server.model.reset();
    return {
      server,
      channel: server.app.get(EdgeChannel),
      chat: relay.chat(),
      shown: () => sockets.flatMap(({ texts }) => texts.map(String)).slice(1),
      say: (text) => relay.say(text),
      stall: () => socket().stall(),
      disconnect: () => socket().close(),
      connect: async () => sockets.push(await relay.connect()),
      seen: () => outboxIsEmpty(server).then(() => sleep(generation === 'older' ? 300 : 0)),
    };
  });
});

describeWithBroker('the VALAWAI dialogue', () => {
  const rig = useBroker();

  itKeepsTheChannelContract(async ({ env, skills }) => {
    const { server, peer, proxy, log } = await rig.start({
      env: { VALAWAI_DIALOGUE: 'true', ...env },
      skills,
    });
    scriptReflections(server, stall());
    return {
      server,
      channel: server.app.get(DialogueChannel),
      chat: log,
      shown: () => peer.texts,
      say: (text) => peer.say(text),
      stall: () => (proxy.delay(), () => proxy.restore()),
      disconnect: () => (proxy.cut(), brokerIs('down', server)),
      connect: () => (proxy.restore(), brokerIs('up', server)),
      seen: () => outboxIsEmpty(server),
    };
  });
});
