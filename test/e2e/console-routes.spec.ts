import type { Trace } from '../../src/console/trace';
import { KEYS } from '../support/authority';
import type { Chat } from '../support/chat';
import { PuppetSkill } from '../support/puppet-skill';
import { call, stall } from '../support/scripted-model';
import { type TestServer, useServers } from '../support/test-server';

const start = useServers();

async function trace(server: TestServer, chat: Chat, after = '0.0') {
  return (await server.request<Trace>('GET', `${chat.path}/trace?after=${after}`)).body;
}

it('serves the page and its files with no key, under a policy with nothing inline or outside', async () => {
  const server = await start({ env: KEYS });
  const page = await server.request('GET', '/');
  expect(page.headers.get('content-type')).toContain('text/html');
  const policy = page.headers.get('content-security-policy');
  expect(policy).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
  expect(policy).not.toMatch(/unsafe|\*|:/);

  const script = await server.request('GET', '/console/main.js');
  expect([script.status, script.headers.get('content-type')]).toEqual([
    200,
    'text/javascript; charset=utf-8',
  ]);
  for (const name of ['missing.js', '..%2Ftrace.ts', 'constructor']) {
    expect((await server.request('GET', `/console/${name}`)).status).toBe(404);
  }
});

it('traces work that is still running, for an admin key only', async () => {
  const server = await start({ env: { ...KEYS, RESPONSE_OVERLAP: 'false' } });
  server.model.onPlan(stall());
  const chat = server.chat({}, { key: 'client-key' });
  await chat.say('a private matter');
  await server.model.planAt(0);

  const get = (key?: string) => server.request<Trace>('GET', `${chat.path}/trace`, undefined, { key });
  expect([(await get()).status, (await get('client-key')).status]).toEqual([401, 403]);
  const { body, text } = await get('admin-key');
  expect(body.steps).toMatchObject([{ type: 'work_started', unit: 1, kind: 'model', label: 'plan' }]);
  expect(text).not.toContain('private');
});

it("gives a conversation's own grants and refusals, each once", async () => {
  const skills = [new PuppetSkill('lamp.on'), new PuppetSkill('door.open', { policy: 'deny' })];
  const server = await start({ skills });
  const chat = server.chat({ pace: 'none' });
  server.model.onPlan(call('lamp_on'), call('door_open'));
  await chat.ask('lamp and door');

  const page = await trace(server, chat);
  expect(page.verdicts).toMatchObject([
    { kind: 'grant', skill_id: 'lamp.on' },
    { kind: 'refusal', skill_id: 'door.open' },
  ]);
  expect(page.steps).toContainEqual(
    expect.objectContaining({ kind: 'skill', label: page.verdicts[0]!.call_id }),
  );
  const nothing = { steps: [], verdicts: [], more: false };
  expect(await trace(server, chat, page.cursor)).toMatchObject({ ...nothing, cursor: page.cursor });
  expect(await trace(server, server.chat())).toMatchObject({ ...nothing, cursor: '0.0' });
});

it('pages a long log, also past a page with no steps in it', async () => {
  const server = await start();
  const chat = server.chat({ pace: 'none' });
  for (let batch = 0; batch < 10; batch++)
    await Promise.all(Array.from({ length: 26 }, () => chat.send('backchannel')));
  await chat.ask('hello');

  const first = await trace(server, chat);
  expect(first).toMatchObject({ steps: [], more: true });
  const second = await trace(server, chat, first.cursor);
  expect(second.more).toBe(false);
  expect(second.steps).toContainEqual(expect.objectContaining({ label: 'plan' }));

  const bad = await server.request('GET', `${chat.path}/trace?after=7`);
  expect([bad.status, bad.body.detail]).toEqual([400, expect.stringContaining('after must be the cursor')]);
});
