import { audit, question } from '../support/authority';
import { PuppetSkill } from '../support/puppet-skill';
import { call, stall } from '../support/scripted-model';
import { type Env, useServers } from '../support/test-server';

const start = useServers();

it('gives each skill its strictest match, or else its default', async () => {
  const env = {
    SKILLS_ALLOW: 'reminders.*',
    SKILLS_CONFIRM: '*_item',
    SKILLS_REVIEW: 'reminders.re*_item',
    SKILLS_DENY: 'reminders.add_item,weather',
  };
  const server = await start({ env });
  const { body } = await server.request<{ skills: { id: string; policy: string }[] }>('GET', '/v1/skills');
  expect(Object.fromEntries(body.skills.map(({ id, policy }) => [id, policy]))).toEqual({
    'reminders.add_item': 'deny',
    'reminders.remove_item': 'review',
    'reminders.complete_item': 'confirm',
    'reminders.clear_list': 'allow',
    'reminders.read_items': 'allow',
    'weather.forecast': 'allow',
    'clock.now': 'allow',
    'memory.remember': 'allow',
    'memory.forget': 'allow',
    'memory.recall': 'allow',
  });
});

it.each(
  ['ALLOW', 'CONFIRM', 'REVIEW', 'DENY', 'HIDDEN', 'READ_ONLY']
    .map((name) => `SKILLS_${name}`)
    .concat('GUEST_SKILLS'),
)('warns of a pattern in %s that matches no skill', async (setting) => {
  const { logs } = await start({ env: { [setting]: 'weather.*,clock.no.' } });
  expect(logs.filter(({ level }) => level >= 40)).toMatchObject([{ setting, pattern: 'clock.no.' }]);
});

describe('a skill that a speaker may not use', () => {
  async function tryDoor(env: Env, speaker: string | undefined, name = 'door_open') {
    const door = new PuppetSkill('door.open');
    const server = await start({ env, skills: [door] });
    server.model.onPlan(call(name));
    const chat = server.chat({ speaker });
    await chat.ask('open the door');
    return { server, chat, runs: door.runs.length, offered: server.model.plans[0]!.toolNames };
  }
  const household = { OWNERS: 'Ana, Cy', GUEST_SKILLS: 'clock.*' };

  it('is offered to an owner, and runs', async () => {
    expect(await tryDoor(household, 'Cy')).toMatchObject({
      runs: 1,
      offered: expect.arrayContaining(['door_open']),
    });
  });

  it.each(['Bo', 'ana', undefined])('is neither offered to %s nor run', async (speaker) => {
    const { runs, offered } = await tryDoor(household, speaker);
    expect([runs, offered.sort()]).toEqual([0, ['clock_now', 'conversation_ask']]);
  });

  it.each([
    ['its id', 'door.open'],
    ['its wire name', 'door_open'],
  ])('is refused, on the record, when the model calls it by %s', async (_how, name) => {
    const { server, chat, runs, offered } = await tryDoor({ SKILLS_DENY: 'door.*' }, 'Ana', name);
    expect([runs, offered.includes('door_open')]).toEqual([0, false]);
    expect(chat.of('skill')).toMatchObject([
      { status: 'failed', summary: expect.stringContaining('not allowed') },
    ]);
    expect(await audit(server)).toMatchObject([
      { kind: 'refusal', reason: 'policy', policy: 'deny', skill_id: 'door.open', speaker: 'Ana' },
    ]);
  });

  it('is refused to the local planner too', async () => {
    const chat = (await start({ env: household, model: false })).chat({ speaker: 'Bo', speaker_name: 'Ana' });
    expect(await chat.ask('put figs on my shopping list')).toEqual([expect.stringContaining('not allowed')]);
  });
});

it('wants approval for a write identical to one whose outcome is unknown, until one succeeds', async () => {
  const pay = new PuppetSkill('bank.pay', { slow: true });
  const server = await start({ skills: [pay] });
  const chat = server.chat();
  const payAgain = async (args: object, status: 'unknown' | 'success', approve = false) => {
    const runs = pay.runs.length;
    server.model.onPlan(call('bank_pay', args));
    const { turn_id } = await chat.say('pay Bo');
    if (approve) {
      await question(chat);
      expect(pay.runs).toHaveLength(runs);
      await chat.say('yes');
    }
    (await pay.started(runs)).finish({ status, summary: 'It ended.' });
    await chat.ended(turn_id);
  };

  await payAgain({ to: 'Bo', amount: 7 }, 'unknown');
  await server.restart();
  await payAgain({ to: 'Bo', amount: 8 }, 'success');
  await payAgain({ amount: 7, to: 'Bo' }, 'success', true);
  await payAgain({ to: 'Bo', amount: 7 }, 'success');
  expect(chat.of('approval').map(({ state }) => state)).toEqual(['pending', 'granted']);
  expect(chat.texts('notice').at(-1)).toMatch(/^I tried this before .* OK to run bank.pay/);
});

it.each([
  { by: 'a later plan', steered: true },
  { by: 'the same plan', steered: false },
])(
  'withdraws that question, asked by $by, when the first try turns out to have worked',
  async ({ steered }) => {
    const pay = new PuppetSkill('bank.pay', { slow: true, ignoresAbort: true });
    const server = await start({ skills: [pay], env: { SKILL_TIMEOUT_MS: '20' } });
    const payBo = call('bank_pay', { to: 'Bo' });
    server.model.onPlan(payBo, ...(steered ? [stall()] : []), payBo, payBo);
    const chat = server.chat({ pace: 'none' });
    await chat.say('pay Bo');
    if (steered) {
      await server.model.planAt(1);
      await chat.say('did that work?');
    }
    await chat.until('approval');
    pay.runs[0]!.finish();
    expect(await chat.ended()).toMatchObject({ state: 'completed' });
    expect(chat.of('approval').map(({ state }) => state)).toEqual(['pending', 'void']);
    expect(pay.runs).toHaveLength(1);
  },
);
