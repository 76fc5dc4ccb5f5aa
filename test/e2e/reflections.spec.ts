import { readiness, scriptReflections } from '../support/broker';
import { until } from '../support/peer';
import { PuppetSkill } from '../support/puppet-skill';
import { call, calls, gate, say } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();
const env = { VALUES: 'no smoking indoors', REFLECTION_INTERVAL_MS: '0' };

describe('reflections for other conversations', () => {
  it("reach that conversation's log and next prompts, and no other's", async () => {
    const server = await start({ env });
    const requests = scriptReflections(server);
    const chat = server.chat({ speaker: 'u1', speaker_name: 'Ana' });
    await chat.ask('where are my cigars?');
    expect(await chat.until('reflection')).toMatchObject({ text: 'Reflection 1.' });
    expect(requests[0]!.system).toContain('- no smoking indoors');
    expect(requests[0]!.lastUser.split('\n').slice(1)).toEqual([
      '{"speaker":"Ana","text":"where are my cigars?"}',
      '{"speaker":"twospeed","text":"ok"}',
    ]);

    await chat.ask('and my lighter?');
    await server.chat().ask('hello');
    expect(server.model.plans.map(({ notes }) => notes.includes('Reflection 1.'))).toEqual([
      false,
      true,
      false,
    ]);
    expect(await readiness(server)).toMatchObject({ broker: 'off', reflections: 'on' });
  });

  it('see what was done, but nothing of a hidden skill, in a prompt that only grows', async () => {
    const server = await start({ env: { ...env, SKILLS_HIDDEN: 'clock.*' } });
    const requests = scriptReflections(server);
    server.model.onPlan(calls(call('reminders_add_item', { item: 'cigars' }), call('clock_now')));
    const chat = server.chat();
    for (let turn = 0; turn < 25; turn++) {
      await chat.ask(`message ${turn}`);
      await chat.until('reflection', undefined, turn);
    }
    expect(requests[0]!.lastUser).toMatch(/"did":"reminders.add_item","status":"success".*cigars/);
    expect(requests[0]!.lastUser).not.toContain('clock');
    const moves = requests.slice(1).filter(({ text }, index) => !text.startsWith(requests[index]!.text));
    expect(moves).toHaveLength(1);
  });

  it('see nothing of a skill that hides itself', async () => {
    const skill = Object.assign(new PuppetSkill('vault.open'), { includesInResponseAgent: false });
    const server = await start({ env, skills: [skill] });
    const requests = scriptReflections(server);
    server.model.onPlan(call('vault_open'));
    const chat = server.chat();
    await chat.ask('open it');
    await chat.until('reflection');
    expect(requests[0]!.lastUser).toContain(
      '{"speaker":"twospeed","did":"something private","status":"success"}',
    );
    expect(requests[0]!.lastUser).not.toContain('vault');
  });

  it('are not made without VALUES', async () => {
    const server = await start();
    const requests = scriptReflections(server);
    const chat = server.chat();
    await chat.ask('hello');
    await chat.ask('hello again');
    expect(requests).toEqual([]);
  });

  it('are made four at a time, while every reply goes out', async () => {
    const server = await start({ env });
    const slow = gate();
    const requests = scriptReflections(server, say('Slow.').after(slow));
    const chats = Array.from({ length: 8 }, () => server.chat());
    for (const chat of [...chats, ...chats]) expect(await chat.ask('hello')).toEqual(['ok']);
    await until(() => requests[3]);
    expect(requests).toHaveLength(4);
    slow.open();
    for (const chat of chats) await chat.until('reflection');
  });

  it.each([
    ['bring back an erased conversation', false],
    ['reach a new conversation that has the id of an erased one', true],
  ])('do not %s', async (_, reused) => {
    const server = await start({ env });
    const slow = gate();
    const requests = scriptReflections(server, ({ lastUser }) =>
      lastUser.includes('secret') ? say('About the secret.').after(slow) : say('Harmless.'),
    );
    const erased = server.chat({}, { id: 'gone' });
    await erased.ask('a secret');
    await slow.reached;
    await server.request('DELETE', erased.path);
    const next = server.chat({}, { id: reused ? 'gone' : 'other' });
    if (reused) await next.ask('hello');
    slow.open();
    await requests[0]!.closed;
    if (!reused) await next.ask('hello');
    await next.until('reflection');

    expect((await server.request('GET', '/v1/events')).text).not.toContain('secret');
    expect((await server.request('GET', '/v1/conversations')).text.includes('gone')).toBe(reused);
  });
});
