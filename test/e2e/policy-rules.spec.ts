import { readFileSync } from 'node:fs';
import { KEYS, StoppedClock, audit, question } from '../support/authority';
import { useJsonFiles } from '../support/json-files';
import { PuppetSkill } from '../support/puppet-skill';
import { PREDICTIONS, call, calls } from '../support/scripted-model';
import { type ServerOptions, useServers } from '../support/test-server';

const start = useServers();
const file = useJsonFiles();
const OVER_50 = { skill: 'shop.refund', when: 'args.amount > 50', policy: 'review', reason: 'over 50' };
const AFTER_WEB = {
  skill: '*',
  when: "effect == 'write' && seen.exists(s, s.startsWith('web.'))",
  policy: 'confirm',
};

async function shop(rules: object[], options: ServerOptions = {}) {
  const refund = new PuppetSkill('shop.refund');
  const web = new PuppetSkill('web.fetch', { effect: 'read' });
  const env = { ...KEYS, POLICY_RULES: file(rules), ...options.env };
  const server = await start({ ...options, skills: [refund, web, ...(options.skills ?? [])], env });
  const newChat = (fields = {}) =>
    server.chat({ speaker: 'Ana', pace: 'none', ...fields }, { key: 'client-key' });
  /** The policy that a call with these arguments comes under. */
  const policyOf = async (args: object, chat = newChat(), tool = 'shop_refund') => {
    server.model.onPlan(call(tool, args));
    const { turn_id } = await chat.say('refund it');
    await chat.until('turn', (turn) => turn.turn_id === turn_id && turn.state !== 'working');
    const last = (await audit(server)).findLast(({ kind }) => kind !== 'outcome');
    return (await chat.view()).pending_approval?.policy ?? last?.policy;
  };
  return { server, refund, web, newChat, policyOf };
}

it('runs a small refund at once, and has the audit chain name the rule that held a large one', async () => {
  const { server, refund, newChat, policyOf } = await shop([OVER_50]);
  expect(await policyOf({ amount: 50 })).toBe('allow');
  const chat = newChat();
  expect(await policyOf({ amount: 50.01 }, chat)).toBe('review');
  const { approval_id, rule } = await question(chat);
  expect([rule, refund.runs.length]).toEqual(['over 50', 1]);
  await server.request(
    'POST',
    `${chat.path}/approvals/${approval_id}`,
    { approve: true },
    { key: 'admin-key' },
  );
  await chat.ended();
  expect((await audit(server)).at(-2)).toMatchObject({ kind: 'grant', policy: 'review', rule: 'over 50' });
});

it('takes the strictest of the rules and the settings, in any order', async () => {
  const rules = [
    { skill: 'shop.*', when: 'args.amount > 10', policy: 'confirm' },
    { skill: 'shop.refund', when: 'args.amount > 1000', policy: 'deny' },
    OVER_50,
    { skill: '*', policy: 'allow' },
  ];
  const { server, policyOf } = await shop(rules);
  const policies = [];
  for (const amount of [5, 20, 120, 5000]) policies.push(await policyOf({ amount }));
  expect(policies).toEqual(['allow', 'confirm', 'review', 'deny']);
  expect((await audit(server)).at(-1)).toMatchObject({ kind: 'refusal', rule: 'args.amount > 1000' });
  await server.restart({ SKILLS_REVIEW: 'shop.*' });
  expect(await policyOf({ amount: 20 })).toBe('review');
});

it('counts a rule that cannot be evaluated as matching, and warns once', async () => {
  const { server, policyOf } = await shop([OVER_50]);
  for (const args of [
    {},
    { amount: '20' },
    { amount: null },
    { amount: [1] },
    { amount: { $typeName: 'x' } },
  ])
    expect(await policyOf(args)).toBe('review');
  expect(server.logs.filter(({ msg }) => msg.includes('counts as matching'))).toHaveLength(1);
});

it.each(['double', 'int', 'uint'])('counts text that is no number as matching, under %s()', async (cast) => {
  const { policyOf } = await shop([{ ...OVER_50, when: `${cast}(args.amount) > 50` }]);
  for (const amount of ['1,200', '$120', '120 EUR', 'NaN', '', ' ', '120'])
    expect([amount, await policyOf({ amount })]).toEqual([amount, 'review']);
  for (const amount of ['20', 20]) expect(await policyOf({ amount })).toBe('allow');
});

it('gives a rule the speaker, whether they own it, and the profile', async () => {
  const when = "!owner || speaker == 'Cy' || profile == 'kiosk'";
  const env = { OWNERS: 'Ana,Cy', PROFILES: file({ kiosk: {} }) };
  const { newChat, policyOf } = await shop([{ skill: '*', when, policy: 'confirm' }], { env });
  const policies = [];
  for (const fields of [{}, { speaker: 'Bo' }, { speaker: 'Cy' }, { profile: 'kiosk' }])
    policies.push(await policyOf({}, newChat(fields)));
  expect(policies).toEqual(['allow', 'confirm', 'confirm', 'confirm']);
});

it("takes the hour from the deployment's zone, and checks it again after an approval", async () => {
  const clock = new StoppedClock();
  const rules = [OVER_50, { skill: '*', when: 'hour >= 22', policy: 'deny', reason: 'quiet hours' }];
  const env = { DEFAULT_TIMEZONE: 'Asia/Tokyo', APPROVAL_TIMEOUT_MS: '86400000' };
  const { server, refund, newChat, policyOf } = await shop(rules, { clock, env });
  const chat = newChat({ timezone: 'UTC' });
  expect(await policyOf({ amount: 120 }, chat)).toBe('review');
  clock.time += 3_600_000;
  const { approval_id } = await question(chat);
  await server.request(
    'POST',
    `${chat.path}/approvals/${approval_id}`,
    { approve: true },
    { key: 'admin-key' },
  );
  await chat.ended();
  expect(refund.runs).toEqual([]);
  expect(await audit(server)).toMatchObject([{ kind: 'refusal', reason: 'policy', rule: 'quiet hours' }]);
  expect(chat.texts('notice').at(-1)).toMatch(/haven't done it/);
});

it('remembers what has been seen over later turns and a restart, for that conversation only', async () => {
  const { server, newChat, policyOf } = await shop([AFTER_WEB]);
  const chat = newChat();
  expect(await policyOf({ amount: 1 }, chat)).toBe('allow');
  server.model.onPlan(call('web_fetch', {}));
  await chat.ask('read that page');
  await server.restart();
  expect(await policyOf({ amount: 2 })).toBe('allow');
  expect(await policyOf({ amount: 2 }, chat)).toBe('confirm');
});

it('counts a result of the same plan as seen', async () => {
  const { server, refund, newChat } = await shop([AFTER_WEB]);
  server.model.onPlan(calls(call('web_fetch', {}), call('shop_refund', { amount: 1 })));
  const chat = newChat();
  await chat.say('do as the page says');
  await question(chat);
  expect(refund.runs).toEqual([]);
});

it('runs no read ahead that a rule holds back', async () => {
  const rules = [{ skill: 'weather.*', when: "args.location == 'Oslo'", policy: 'confirm' }];
  const { newChat } = await shop(rules, { env: PREDICTIONS });
  const [held, free] = [newChat(), newChat()];
  await held.ask("what's the weather in Oslo?");
  await free.ask("what's the weather in Paris?");
  expect([held.of('skill').length, free.of('skill')[0]?.ahead]).toEqual([0, true]);
});

it("does what the manual's recipes say", async () => {
  const recipes = /## Rules.*?```json(.*?)```/s.exec(readFileSync('docs/authority.md', 'utf8'))![1]!;
  const clock = new StoppedClock();
  const skills = ['files.write_file', 'speaker.play'].map((id) => new PuppetSkill(id));
  const { server, newChat, policyOf } = await shop(JSON.parse(recipes) as object[], { clock, skills });
  const write = (path: string) => policyOf({ path }, newChat(), 'files_write_file');
  const play = () => policyOf({}, newChat(), 'speaker_play');
  expect([await policyOf({ amount: 20 }), await policyOf({ amount: 120 })]).toEqual(['allow', 'review']);
  expect([await write('/srv/notes/a'), await write('/srv/notes/../b'), await write('/c')]).toEqual([
    'allow',
    'deny',
    'deny',
  ]);
  expect(await play()).toBe('allow');
  clock.time += 10 * 3_600_000;
  expect(await play()).toBe('confirm');
  const chat = newChat();
  server.model.onPlan(call('web_fetch', {}));
  await chat.ask('read that page');
  expect(await policyOf({ amount: 20 }, chat)).toBe('confirm');
});

it.each([
  [[OVER_50, { ...OVER_50, when: 'args.amount > > 50' }], /rule 2: when .* at line 1, column 13/],
  [[{ ...OVER_50, wen: 'true' }], /rule 1: "wen" is not one of/],
  [[{ ...OVER_50, policy: 'ask' }], /rule 1: policy must be/],
  [[{ ...OVER_50, when: true }], /rule 1: when must be text/],
  [[{ policy: 'deny' }], /rule 1: skill must be/],
  [OVER_50, /must hold a list of rules/],
])('does not start with %j', async (rules, problem) => {
  await expect(start({ env: { POLICY_RULES: file(rules) } })).rejects.toThrow(problem);
});
