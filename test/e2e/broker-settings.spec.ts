import { parseSettings } from '../../config/settings';
import { useServers } from '../support/test-server';

const start = useServers();

it.each([
  [{}, undefined],
  [{ RMQ_ENABLED: 'true' }, 'amqp://host.docker.internal'],
  [{ RMQ_HOST: 'robot.local' }, 'amqp://robot.local'],
  [{ RMQ_HOST: '::1' }, 'amqp://[::1]'],
  [{ RMQ_HOST: 'robot.local', RMQ_URL: 'amqps://u:p@hub/home' }, 'amqps://u:p@hub/home'],
  [{ RMQ_HOST: 'robot.local', RMQ_ENABLED: 'false' }, undefined],
])('finds the broker of %j at %s', (env, address) => {
  expect(parseSettings(env).broker.address).toBe(address);
});

it("reads the other name of the reflections key, and ignores Windows' own PROMPT", () => {
  expect(parseSettings({ REFLECT_INTERFACE_KEY: 'thoughts', PROMPT: '(venv) $P$G' }).broker).toMatchObject({
    reflectionsKey: 'thoughts',
    prompt: undefined,
  });
});

it.each([
  ['RMQ_HOST', 'amqp://u:hunter2@hub'],
  ['RMQ_URL', 'http://u:hunter2@hub'],
  ['TEXT_INTERFACE_KEY', 'valawai.#'],
  ['RMQ_QUEUE_PREFIX', 'amq'],
])('refuses %s=%s, and echoes no password', (name, value) => {
  expect(() => parseSettings({ [name]: value })).toThrow(`${name} must be`);
  expect(() => parseSettings({ [name]: value })).not.toThrow('hunter2');
});

it('does not start with one key for both channels', async () => {
  const env = { TEXT_INTERFACE_KEY: 'same', REFLECTIONS_INTERFACE_KEY: 'same' };
  await expect(start({ env })).rejects.toThrow('must differ');
});
