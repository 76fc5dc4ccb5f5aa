import type { Channel, SendResult } from '../../src';
import { channelContract } from '../../src/testing';
import { KEYS } from '../support/authority';
import { pager } from '../support/pager';
import { until } from '../support/peer';
import { say } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();

describe("a program's own channel", () => {
  for (const [name, run] of channelContract(pager)) it(name, run);
});

it('fails the contract if it shows a bubble twice', async () => {
  const [first] = channelContract(() => {
    const far = pager();
    const send = far.channel.send.bind(far.channel);
    far.channel.send = (...parts) => send(...parts).then(() => send(...parts));
    return far;
  });
  await expect(first![1]()).rejects.toThrow('first part');
});

it('has ids that no client key may speak in, and is stopped with the server', async () => {
  const stop = jest.fn();
  const server = await start({ twospeed: { channels: [pager({ stop }).channel] }, env: KEYS });
  const chat = server.chat({}, { id: 'pager:ana', key: 'client-key' });
  expect((await chat.post({ text: 'hello' })).status).toBe(403);
  await server.restart();
  expect(stop).toHaveBeenCalledTimes(1);
});

it('repeats a send that threw, but not one that gave no valid result', async () => {
  const results = [() => JSON.parse('{') as unknown, () => undefined, () => ({ kind: 'retry', waitMs: NaN })];
  const sent: string[] = [];
  const send: Channel['send'] = (_id, { text }) =>
    Promise.resolve(
      (sent.push(text), results.shift()?.() ?? (sent.length > 3 && { kind: 'shown' })) as SendResult,
    );
  const far = pager({ send });
  const server = await start({ twospeed: { channels: [far.channel] }, env: { REFLEX_REACTIONS: 'off' } });
  server.model.onAnswer(say('first part\n\nsecond part\n\nthird part'));
  await far.say('tell me about Oslo');
  await until(() => sent.includes('third part'));
  expect(sent).toEqual(['first part', 'first part', 'second part', 'third part']);
  expect(server.logs.filter(({ msg }) => msg.includes('no valid result'))).toHaveLength(2);
});

it.each<[object[], string]>([
  [[{}, {}], 'channels[1] (pager): Two channels are named pager'],
  [[{ name: 'my:pager' }], "channels[0] (my:pager): A channel's name must be"],
  [[{ name: 'openai' }], 'channels[0] (openai): name must be'],
  [[{ send: undefined }], 'channels[0] (pager): send must be a function'],
  [[{ traits: { maxChars: 0 } }], 'channels[0] (pager): maxChars must be'],
  [[{ traits: { maxChar: 9 } }], 'channels[0] (pager): "maxChar" is not a trait'],
  [[{ start: () => Promise.reject(new Error('bad token')) }], 'The channel pager could not start: bad token'],
])('does not start with %j', async (overrides, problem) => {
  const channels = overrides.map((fields) => pager(fields).channel);
  await expect(start({ twospeed: { channels } })).rejects.toThrow(problem);
});
