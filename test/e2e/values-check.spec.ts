import { KEYS, audit, question } from '../support/authority';
import { useJsonFiles } from '../support/json-files';
import { PuppetSkill } from '../support/puppet-skill';
import { type Responder, Script, call, gate, httpError, say } from '../support/scripted-model';
import { type Env, useServers } from '../support/test-server';

const start = useServers();
const file = useJsonFiles();
const NO_SWEETS = 'no sweets on the shopping list';
const addSweets = call('reminders_add_item', { list: 'shopping', item: 'sweets' });

async function house(verdict: Responder, env: Env = {}) {
  const web = new PuppetSkill('web.fetch', { effect: 'read' });
  const values = { VALUES: `be kind\n${NO_SWEETS}`, VALUES_CHECK: 'true' };
  const server = await start({ skills: [web], env: { ...KEYS, ...values, ...env } });
  const isCheck = ({ system }: { system: string }) => system.includes('go against');
  server.model.onRequest((request) => {
    if (!isCheck(request)) return undefined;
    return verdict instanceof Script ? verdict : verdict(request);
  });
  const chat = server.chat({ speaker: 'Ana', pace: 'none' }, { key: 'client-key' });
  return { server, chat, checks: () => server.model.requests.filter(isCheck) };
}

it('asks about a write that goes against a value, quotes it, and runs it on a yes', async () => {
  const { server, chat, checks } = await house(say('yes 2'));
  server.model.onPlan(addSweets);
  await chat.say('add sweets');
  expect(await question(chat)).toMatchObject({ policy: 'confirm', rule: 'VALUES_CHECK' });
  expect(chat.texts('notice')).toEqual([
    `This may go against “${NO_SWEETS}”. OK to add "sweets" to the shopping list?`,
  ]);
  expect(chat.of('values_check')).toMatchObject([{ verdict: 'against', values: [NO_SWEETS] }]);
  await server.restart();
  await chat.say('yes');
  await chat.ended();
  expect([chat.of('skill')[0]?.status, checks().length]).toEqual(['success', 1]);
  expect((await audit(server))[0]).toMatchObject({ kind: 'grant', rule: 'VALUES_CHECK', approved_by: 'Ana' });
});

it("sees the values, the request and the exact call, and no tool's output", async () => {
  const { server, chat, checks } = await house(say('No.'));
  server.model.onPlan(call('web_fetch', { page: 'recipes' }), addSweets);
  await chat.ask('get what the page says');
  expect(chat.of('skill').map(({ status }) => status)).toEqual(['success', 'success']);
  expect(chat.of('values_check')).toMatchObject([{ verdict: 'clear', skill_id: 'reminders.add_item' }]);
  const [check, ...others] = checks();
  expect([others, check?.toolNames]).toEqual([[], []]);
  expect(check?.system).toContain(`2. ${NO_SWEETS}`);
  expect(check?.notes).toMatch(/"get what the page says".*"item":"sweets"/s);
  expect(check?.text).not.toMatch(/recipes|web/);
  expect((await chat.ended()).usage?.model_calls).toBe(server.model.requests.length);
});

it.each([
  ['an answer that only begins with no', say('No sweets are allowed')],
  ['an error', httpError(400, 'no such model')],
  ['no answer in time', say('no').after(gate())],
])('asks after %s', async (_, verdict) => {
  const { server, chat } = await house(verdict, { VALUES_CHECK_TIMEOUT_MS: '1500' });
  server.model.onPlan(addSweets);
  await chat.say('add sweets');
  await question(chat);
  expect(chat.of('values_check')).toMatchObject([{ verdict: 'unclear' }]);
  expect(chat.texts('notice')[0]).toContain(NO_SWEETS);
});

it.each(['stop', 'actually, never mind the sweets and tell me a joke'])('is aborted by %j', async (text) => {
  const held = gate();
  const { server, chat, checks } = await house(say('no').after(held));
  server.model.onPlan(addSweets);
  await chat.say('add sweets');
  await held.reached;
  expect((await chat.say(text)).receipt.cancelled_work_units).toBeGreaterThan(0);
  await checks()[0]?.closed;
  await chat.ended();
  expect([checks()[0]?.hungUp, chat.of('skill'), chat.of('approval')]).toEqual([true, [], []]);
});

it('cannot lift an approval that policy asks for', async () => {
  const { server, chat, checks } = await house(say('no'), { SKILLS_REVIEW: 'reminders.*' });
  server.model.onPlan(addSweets);
  await chat.say('add sweets');
  expect([(await question(chat)).policy, checks()]).toEqual(['review', []]);
});

it("keeps the deployment's check and values under a profile that drops them", async () => {
  const PROFILES = file({ lax: { VALUES_CHECK: false, VALUES: 'have fun' } });
  const { server, chat, checks } = await house(say('yes'), { PROFILES });
  server.model.onPlan(addSweets);
  await chat.say('add sweets', { profile: 'lax' });
  await question(chat);
  expect(checks()[0]?.system).toMatch(/no sweets.*have fun/s);
});
