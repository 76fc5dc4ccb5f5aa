// @sandbox: it mocks a module.
import { describeWithBroker, useBroker } from '../support/broker';
import { until } from '../support/peer';

jest.mock('../../src/valawai/valawai.module', () => ({
  ValawaiModule: class ValawaiModule {
    readonly empty = true;
  },
}));

describeWithBroker('the broker without the Valawai module', () => {
  const rig = useBroker();

  it('takes native events and publishes the log', async () => {
    const { peer } = await rig.start({ env: { RMQ_EVENTS: 'true' } });
    await peer.post({ conversation_id: 'hall', text: 'why is the sky blue', pace: 'none' });
    const reply = await until(() => peer.events.find(({ body }) => body.kind === 'reply'));
    expect(reply).toMatchObject({ key: 'out.bubble', body: { conversation_id: 'hall' } });
  });
});
