import { Deployment } from '../support/deployment';
import { eventually } from '../support/eventually';
import { text } from '../support/mcp-stand-in';
import { EDGE_SECRET } from '../support/relay';
import { RelaySocket } from '../support/relay-socket';
import { calls, call, gate, say } from '../support/scripted-model';

const key = 'an-admin-key-for-tests';
const SERVICE_RESTART = 1012;

let deployment: Deployment;
afterEach(() => deployment.close());

it('on SIGTERM lets running skills finish for a bounded time, closes all, and leaves the rest', async () => {
  deployment = await Deployment.create('sqlite', { EDGE_SECRET, ADMIN_KEYS: key });
  const { model, bank } = deployment;
  const [quick, endless] = [gate(), gate()];
  bank.answer = async () => {
    const to = bank.calls.at(-1)!.arguments!.to;
    if (to !== 'Next') await (to === 'Quick' ? quick : endless).pass();
    return text('ok');
  };
  const both = calls(call('bank_pay', { to: 'Quick' }), call('bank_pay', { to: 'Next' }));
  model.onPlan(both, call('bank_pay', { to: 'Endless' }));
  const first = await deployment.start();
  await first.chat({}, { id: 'two', key }).say('pay both');
  await quick.reached;
  await first.chat({}, { id: 'stuck', key }).say('pay the other');
  await endless.reached;
  const headers = { authorization: `Bearer ${key}`, accept: 'text/event-stream' };
  const stream = await fetch(`${first.url}/v1/events`, { headers });
  const socket = await RelaySocket.open(`${first.url}/edge/ws?edge_agent_id=mac`, {
    headers: { authorization: `Bearer ${EDGE_SECRET}` },
  });

  const exited = first.kill('SIGTERM');
  expect(await stream.text()).toContain('pay both');
  expect(await socket.closed).toBe(SERVICE_RESTART);
  await eventually(
    async () => (await first.chat({}, { id: 'new', key }).post({ type: 'resume' })).status === 503,
  );
  quick.open();
  expect(await exited).toBe(0);
  expect(first.stderr).toBe('');
  expect(first.logs.filter(({ level }) => level >= 50)).toEqual([]);
  expect(deployment.runs('Next')).toBe(0);

  model.onRequest(({ isPlan, text: words, toolCalls }) => {
    if (!isPlan) return undefined;
    return words.includes('pay both') && toolCalls.length === 2 ? both : say('done');
  });
  const second = await deployment.start();
  const [two, stuck] = [second.chat({}, { id: 'two', key }), second.chat({}, { id: 'stuck', key })];
  await Promise.all([two.ended(), stuck.ended()]);
  expect(two.of('skill').map(({ status }) => status)).toEqual(['success', 'success']);
  expect(stuck.of('skill').map(({ status }) => status)).toEqual(['unknown']);
  expect(stuck.texts('notice')).toEqual([expect.stringMatching(/can't tell whether it went through/)]);
  expect(['Quick', 'Next', 'Endless'].map((to) => deployment.runs(to))).toEqual([1, 1, 1]);
}, 120_000);
