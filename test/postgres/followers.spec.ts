import { describeWithBroker, scriptReflections, useBroker } from '../support/broker';
import { until } from '../support/peer';
import { ScratchDatabase } from '../support/postgres';
import type { TestServer } from '../support/test-server';

describeWithBroker('two instances on one broker', () => {
  const rig = useBroker();
  let database: ScratchDatabase;
  beforeEach(async () => (database = await ScratchDatabase.create()));
  afterEach(() => database.drop());

  it('answer, reflect and publish once, and the second takes that over from the first', async () => {
    const env = {
      DATABASE_URL: database.url,
      RMQ_EVENTS: 'true',
      VALAWAI_DIALOGUE: 'true',
      VALUES: 'be kind',
    };
    const { server: first, peer } = await rig.start({ env });
    const { server: second, log } = await rig.start({ env });
    const asked = [first, second].map((server) => scriptReflections(server));
    const published = () => peer.events.map(({ body }) => body.data!);
    const reflected = (id: string) =>
      published().filter((event) => event.type === 'reflection' && event.conversation_id === id);
    const caughtUp = (server: TestServer) =>
      until(async () => {
        const { body } = await server.request('GET', '/v1/events');
        return published().at(-1)?.cursor === body.cursor && body.events;
      });

    await second.chat({}, { id: 'before' }).ask('hello');
    await peer.say('is anyone there?');
    await log.ended();
    await until(() => reflected('before')[0] && peer.reflections[0] && peer.lines[0]);
    await caughtUp(second);
    expect(asked[1]).toEqual([]);

    await first.app.close();
    // A turn that ends while no instance leads is published, but may get no reflection.
    await second.chat({}, { id: 'between' }).ask('still there?');
    await caughtUp(second);
    await second.chat({}, { id: 'after' }).ask('hello again');
    await until(() => reflected('after')[0]);
    const logged = await caughtUp(second);
    expect(published()).toEqual(logged);
    expect([reflected('before').length, reflected('after').length]).toEqual([1, 1]);
    expect(peer.texts).toEqual((await log.sync()).of('bubble').map(({ text }) => text));
    expect(peer.reflections).toHaveLength(reflected(log.id).length);
  }, 60_000);
});
