import { TwospeedClient } from '../../src/client';
import { until } from '../support/peer';
import { ScratchDatabase } from '../support/postgres';
import { type Env, useServers } from '../support/test-server';
import { WebhookReceiver } from '../support/webhook-receiver';

const start = useServers();

describe('two instances', () => {
  let database: ScratchDatabase;
  beforeEach(async () => (database = await ScratchDatabase.create()));
  afterEach(() => database.drop());

  async function startBoth(env: Env = {}) {
    const options = { model: false, env: { DATABASE_URL: database.url, ...env } };
    return [await start(options), await start(options)] as const;
  }

  it('send each webhook once, and the second takes over what the first could not send', async () => {
    const receiver = await new WebhookReceiver().listen();
    try {
      const [first, second] = await startBoth(receiver.env);
      const talk = (server: typeof first, id: string) =>
        server.chat({ pace: 'none' }, { id }).ask('put figs on my list');
      await Promise.all([talk(first, 'ana'), talk(second, 'bo')]);
      await until(
        async () => (await second.request('GET', '/v1/events')).text.split('"completed"').length === 3,
      );
      await receiver.expectAllOf(second);
      expect(receiver.requests).toHaveLength(receiver.events.length);
      expect((await second.request('GET', '/ready')).body.webhooks).toBe('standby');

      receiver.answer = () => 503;
      await talk(second, 'ana');
      await until(() => receiver.requests.at(-1)?.status === 503);
      await first.app.close();
      await talk(second, 'ana');
      receiver.answer = () => 204;
      await receiver.expectAllOf(second);
    } finally {
      await receiver.close();
    }
  }, 60_000);

  it('share a browser token, and an erasure on one ends its stream on the other', async () => {
    const [first, second] = await startBoth({ API_KEYS: 'key' });
    const owner = new TwospeedClient({ url: first.url, key: 'key' });
    await owner.post('ana', { text: 'clear my shopping list', speaker: 'Ana' });
    const { token } = await new TwospeedClient({ url: second.url, key: 'key' }).createToken('ana', {
      speaker: 'Ana',
    });
    expect((await first.chat({}, { id: 'ana', key: token }).post({ text: 'hello' })).status).toBe(202);

    const headers = { authorization: `Bearer ${token}`, accept: 'text/event-stream' };
    // Sooner than the heartbeat, which would find the token dead too.
    const signal = AbortSignal.timeout(10_000);
    const stream = await fetch(`${second.url}/v1/conversations/ana/events`, { headers, signal });
    await second.chat({}, { id: 'ana', key: token }).until('message', ({ text }) => text === 'hello');
    await owner.erase('ana');
    expect(await stream.text()).toContain('hello');
    expect((await second.chat({}, { id: 'ana', key: token }).post({ text: 'again' })).status).toBe(401);
  }, 60_000);
});
