import { Deployment } from '../support/deployment';
import { eventually } from '../support/eventually';
import { Relay } from '../support/relay';
import { say } from '../support/scripted-model';
import type { TestServer } from '../support/test-server';

it('sends an edge agent the rest of an answer after a crash, and not the bubble that was in flight', async () => {
  const deployment = await Deployment.create('sqlite', { EDGE_ACK_TIMEOUT_MS: '600000' });
  try {
    deployment.model.onAnswer(say('one\n\ntwo\n\nthree'));
    const first = await deployment.start();
    const relay = new Relay(first as unknown as TestServer);
    const socket = await relay.connect({ manual: true });
    await relay.say('hi');
    await socket.showing(1);
    socket.ack(socket.shown[0]);
    expect(await socket.showing(2)).toEqual(['one', 'two']);
    await first.kill();

    const second = new Relay((await deployment.start()) as unknown as TestServer);
    const later = await second.connect();
    expect(await second.chat().ended()).toMatchObject({ state: 'completed' });
    await eventually(() => later.texts.includes('three'));
    expect(later.texts).toEqual(['three']);
  } finally {
    await deployment.close();
  }
}, 120_000);
