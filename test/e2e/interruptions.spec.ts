import { setTimeout as delay } from 'node:timers/promises';
import { Authority } from '../../src/authority/authority';
import { Conversations } from '../../src/conversation/conversations';
import { SkillsRegistry } from '../../src/skills/skills-registry';
import type { Chat } from '../support/chat';
import { PuppetSkill } from '../support/puppet-skill';
import { call, calls, delta, gate, raw, say, stall } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();
const book = (args = { hour: 7 }) => call('table_book', args);
const states = (chat: Chat) => chat.of('turn').map(({ state }) => state);

/** Confirms the reply bubble at `index`, as a speaking client does when it has said it. */
async function confirm(chat: Chat, index: number) {
  await chat.send('delivered', { bubble_id: (await chat.bubble('reply', index)).bubble_id });
}

describe('listening noises and holds', () => {
  it('"mm-hmm" changes nothing', async () => {
    const server = await start();
    const rest = gate();
    server.model.onAnswer(say(['one\n\n', rest, 'two\n\nthree']));
    const chat = server.chat();
    await chat.say('tell me a story');
    await chat.bubble('reply');
    expect(await chat.say('mm-hmm')).toMatchObject({ receipt: { read_as: 'backchannel' }, reflex: null });
    rest.open();
    await chat.ended();
    expect(chat.texts('reply')).toEqual(['one', 'two', 'three']);
    expect(server.model.requests).toHaveLength(2);
  });

  it('an interrupt with no words holds, then lapses', async () => {
    const server = await start({ env: { FALSE_INTERRUPT_MS: '300' } });
    const rest = gate();
    server.model.onAnswer(say(['one\n\n', rest, 'two']));
    const chat = server.chat();
    await chat.say('tell me a story');
    await chat.bubble('reply');
    expect(await chat.send('interrupt')).toMatchObject({ reflex: null });
    rest.open();
    await chat.ended();
    expect(chat.events.slice(-6)).toMatchObject([
      { receipt: { event: 'interrupt', actions: ['pause_output'] } },
      { state: 'paused' },
      { receipt: { event: 'timer', actions: ['resume_output'] } },
      { state: 'working' },
      { text: 'two' },
      { state: 'completed' },
    ]);
  });

  it('"yeah" is a backchannel mid-answer, and an answer after a question', async () => {
    const server = await start();
    server.model.onAnswer(({ lastUser }) =>
      say(lastUser === 'yeah' ? 'Added.' : 'No figs. Want me to add it? Or not.'),
    );
    const chat = server.chat({ pace: 'delivered' });
    await chat.say('do we have figs');
    await chat.bubble('reply');
    expect((await chat.say('yeah')).receipt.read_as).toBe('backchannel');
    await confirm(chat, 0);
    await confirm(chat, 1);
    await chat.bubble('reply', 2);
    await confirm(chat, 2);
    await chat.ended();

    await chat.say('do we have figs now');
    await confirm(chat, 3);
    await chat.bubble('reply', 4);
    expect((await chat.say('yeah')).receipt.read_as).toBe('message');
    expect((await chat.bubble('reply', 5)).text).toBe('Added.');
  });

  it('"hold on" and "go on" continue at the next bubble', async () => {
    const server = await start();
    const rest = gate();
    server.model.onAnswer(say(['one\n\ntwo\n\n', rest, 'three\n\nfour\n\nfive']));
    const chat = server.chat();
    await chat.say('count for me');
    await chat.bubble('reply', 1);
    expect((await chat.say('hold on')).reflex).not.toBeNull();
    rest.open();
    await server.model.answers[0]!.closed;
    expect(await chat.view()).toMatchObject({
      state: 'paused',
      handoff: { interruptions: [{ cause: 'pause' }] },
    });
    expect((await chat.sync()).texts('reply')).toEqual(['one', 'two']);
    await chat.say('go on');
    await chat.ended();
    expect(chat.texts('reply')).toEqual(['one', 'two', 'three', 'four', 'five']);
    expect(server.model.requests).toHaveLength(2);
    expect(await chat.view()).toMatchObject({ state: 'idle', handoff: null });
  });

  it('starts no skill while paused, and cancels with a notice at PAUSE_TIMEOUT_MS', async () => {
    const table = new PuppetSkill('table.book');
    const server = await start({
      skills: [table],
      env: { PAUSE_TIMEOUT_MS: '500', TURN_TIMEOUT_MS: '20000' },
    });
    const plan = gate();
    server.model.onPlan(book().after(plan));
    const chat = server.chat();
    await chat.say('book a table');
    await chat.say('wait');
    plan.open();
    expect(await chat.ended()).toMatchObject({ state: 'cancelled', outcome: { done: [] } });
    expect(chat.texts('notice')).toEqual([expect.stringContaining('on hold')]);
    expect(table.runs).toEqual([]);
  });

  it('stays busy and held through repeated interrupts during the last bubble', async () => {
    const server = await start({ env: { FALSE_INTERRUPT_MS: '1500', DELIVERY_TIMEOUT_MS: '1000' } });
    const chat = server.chat({ pace: 'delivered' });
    await chat.say('hello');
    await chat.bubble('reply');
    for (let repeat = 0; repeat < 16; repeat++) {
      expect((await chat.send('interrupt')).receipt.actions).toEqual(['pause_output']);
      await delay(250);
    }
    expect(states(await chat.sync())).toEqual(['working', 'paused']);
    expect((await chat.ended()).state).toBe('completed');
  });
});

describe('history', () => {
  it('does not hold a bubble that was never sent', async () => {
    const server = await start();
    server.model.onAnswer(say('ooh nice\n\nit costs $40'));
    const chat = server.chat();
    await chat.say('how much is it');
    await chat.bubble('reply');
    await server.model.answers[0]!.closed;
    await chat.say('never mind');
    server.model.onAnswer(say('hi'));
    await chat.ask('hello');
    expect(chat.texts('reply')).toEqual(['ooh nice', 'hi']);
    expect(server.model.plans[1]!.textsOf('assistant')).toEqual(['ooh nice']);
    expect(server.model.requests.map(({ text }) => text).join()).not.toContain('$40');
  });

  it('holds what was confirmed, even just after an interrupt, and nothing else', async () => {
    const server = await start();
    server.model.onAnswer(say('One. Two. Three. Four.'));
    const chat = server.chat({ pace: 'delivered' });
    await chat.say('count for me');
    await confirm(chat, 0);
    await chat.bubble('reply', 1);
    await chat.send('interrupt');
    await confirm(chat, 1);
    await chat.send('resume');
    await chat.bubble('reply', 2);
    await chat.say('in French please');
    const plan = await server.model.planAt(1);
    expect(plan.textsOf('assistant')).toEqual(['One.\n\nTwo.']);
    expect(plan.notes).toMatch(/never sent.*\n"Four\."/);
  });
});

describe('stop', () => {
  it('is taken at once during a long skill, with the queue full', async () => {
    const table = new PuppetSkill('table.book', { slow: true });
    const server = await start({ skills: [table], env: { REFLEX_QUEUE_DEPTH: '2' } });
    server.model.onPlan(book());
    const chat = server.chat();
    await chat.say('book a table');
    const run = await table.started();
    await chat.say('for two');
    await chat.say('at eight');
    const overflow = await chat.post({ text: 'by the window' });
    expect(overflow).toMatchObject({
      status: 429,
      body: { receipt: { disposition: 'overflow', queued: 2 } },
    });
    expect(overflow.headers.get('retry-after')).toBe('1');

    const { receipt } = await chat.say('stop');
    expect(receipt).toMatchObject({
      actions: ['acknowledge', 'request_cancel'],
      queued: 0,
      cancelled_work_units: 1,
    });
    expect(run.context.signal.aborted).toBe(true);
    expect((await chat.ended()).outcome?.unknown).toMatchObject([{ skill_id: 'table.book' }]);
    expect(server.model.plans).toHaveLength(1);
  });

  it('leaves nothing to run, now or later, after three texts in a row', async () => {
    const table = new PuppetSkill('table.book');
    const server = await start({ skills: [table] });
    const plan = gate();
    server.model.onRequest(({ isPlan, lastUser }) =>
      isPlan && lastUser !== 'hi' ? book().after(plan) : undefined,
    );
    const chat = server.chat();
    for (const text of ['book it', 'for two', 'stop']) await chat.say(text, { id: text });
    plan.open();
    expect(await chat.ended()).toMatchObject({ state: 'cancelled', message_ids: ['book it', 'for two'] });
    await chat.ask('hi');
    expect(table.runs).toEqual([]);
    expect(server.model.plans.at(-1)!.textsOf('user')[0]).toMatch(/^book it\n.*cancelled/s);
  });

  it('does not even ask the model when they come in one instant', async () => {
    const server = await start();
    const chat = server.chat();
    const post = (text: string) => server.app.get(Conversations).post(chat.id, { type: 'message', text });
    await Promise.all(['book it', 'for two', 'stop'].map(post));
    expect((await chat.ended()).state).toBe('cancelled');
    expect(chat.of('receipt').map(({ receipt }) => receipt.disposition)).toEqual([
      'accepted',
      'coalesced',
      'accepted',
    ]);
    expect(server.model.requests).toEqual([]);
  });

  it('between two skills reports the first as done and the second as prevented', async () => {
    const [table, mail] = [new PuppetSkill('table.book', { slow: true }), new PuppetSkill('mail.send')];
    const server = await start({ skills: [table, mail] });
    server.model.onPlan(calls(book(), call('mail_send', { to: 'Bo' })));
    const chat = server.chat();
    await chat.say('book a table and tell Bo');
    const run = await table.started();
    await chat.send('interrupt');
    run.finish();
    await chat.until('skill');
    await chat.say('stop');
    expect((await chat.ended()).outcome).toEqual({
      done: [{ call_id: chat.of('skill')[0]!.call_id, skill_id: 'table.book', arguments: { hour: 7 } }],
      prevented: [{ call_id: expect.any(String), skill_id: 'mail.send', arguments: { to: 'Bo' } }],
      unknown: [],
    });
    expect(chat.texts('notice')).toEqual([
      'Already done: run table.book with hour 7. Not started: run mail.send with to "Bo".',
    ]);
    expect(mail.runs).toEqual([]);
  });

  it('closes the connections to a stalled model, and needs no report', async () => {
    const server = await start();
    server.model.onRequest(() => stall());
    const chat = server.chat();
    await chat.say('think hard');
    const requests = [await server.model.planAt(0), await server.model.answerAt(0)];
    expect(await chat.say('stop')).toMatchObject({
      receipt: { cancelled_work_units: 2 },
      reflex: expect.anything(),
    });
    await Promise.all(requests.map(({ closed }) => closed));
    expect((await chat.ended()).outcome).toEqual({ done: [], prevented: [], unknown: [] });
    expect(chat.texts('notice')).toEqual([]);
  });

  it('leaves a skill that ignores it unknown, until it settles', async () => {
    const table = new PuppetSkill('table.book', { slow: true, ignoresAbort: true });
    const server = await start({ skills: [table], env: { CANCEL_GRACE_MS: '50' } });
    server.model.onPlan(book());
    const chat = server.chat();
    await chat.say('book a table');
    const run = await table.started();
    await chat.say('stop');
    expect((await chat.ended()).outcome?.unknown).toHaveLength(1);
    expect(await chat.ask('hi')).toEqual(['ok']);

    run.finish();
    expect((await chat.bubble('notice', 1)).text).toContain('did go through');
    expect(chat.of('skill').map(({ status }) => status)).toEqual(['unknown', 'success']);
    await chat.ask('hi again');
    expect(server.model.plans.at(-1)!.toolResults).toEqual([expect.stringMatching(/^Ran /)]);
  });

  it('in the same tick as a skill starts gives that call one final status', async () => {
    const server = await start({ env: { CANCEL_GRACE_MS: '5000' } });
    const chat = server.chat();
    const table = new PuppetSkill('table.book', { slow: true, ignoresAbort: true });
    const run = table.run.bind(table);
    table.run = (args, context) => {
      void server.app.get(Conversations).post(chat.id, { type: 'cancel' });
      context.signal.addEventListener('abort', () => table.runs[0]!.finish());
      return run(args, context);
    };
    server.app.get(SkillsRegistry).register(table, 'built_in');
    server.model.onPlan(book());
    await chat.say('book a table');
    expect((await chat.ended()).outcome).toMatchObject({
      done: [{ skill_id: 'table.book' }],
      prevented: [],
      unknown: [],
    });
    expect(chat.of('skill')).toMatchObject([{ status: 'success' }]);
  });

  it('mid-skill, or halfway through arguments, leaves a well-formed history', async () => {
    const table = new PuppetSkill('table.book', { slow: true });
    const server = await start({ skills: [table] });
    const halfway = gate();
    const partial = { index: 0, id: 'x', function: { name: 'table_book', arguments: '{"hou' } };
    server.model.onPlan(calls(book(), book({ hour: 8 })), raw(delta({ tool_calls: [partial] }), halfway));
    const chat = server.chat();
    await chat.say('book two tables');
    await table.started();
    await chat.ended((await chat.say('stop')).turn_id);
    await chat.say('book one');
    await halfway.reached;
    await chat.say('stop');
    expect(await chat.ask('hi')).toEqual(['ok']);
    const plan = server.model.plans.at(-1)!;
    expect([plan.toolCalls.length, plan.toolResults.length, table.runs.length]).toEqual([2, 2, 1]);
  });
});

describe('steering', () => {
  it('keeps a finished booking, and does not make it twice', async () => {
    const table = new PuppetSkill('table.book');
    const server = await start({ skills: [table] });
    server.model.onPlan(book(), stall(), calls(book(), call('clock_now', {})));
    const chat = server.chat();
    const first = await chat.say('book a table');
    await server.model.planAt(1);
    expect((await chat.say('and what time is it')).turn_id).toBe(first.turn_id);
    await chat.ended();
    expect(table.runs).toHaveLength(1);
    expect(chat.of('skill').map(({ skill_id }) => skill_id)).toEqual(['table.book', 'clock.now']);
    expect(server.model.answers.at(-1)!.notes.match(/Ran table.book/g)).toHaveLength(1);
  });

  it("refuses a superseded plan's call at dispatch", async () => {
    const table = new PuppetSkill('table.book');
    const server = await start({ skills: [table] });
    const chat = server.chat();
    const authority = server.app.get(Authority);
    const dispatch = authority.dispatch.bind(authority);
    jest.spyOn(authority, 'dispatch').mockImplementationOnce(async (...args) => {
      await chat.say('make it 8');
      return dispatch(...args);
    });
    server.model.onPlan(book(), book({ hour: 8 }));
    await chat.ask('book a table at 7');
    expect(table.runs.map(({ args }) => args)).toEqual([{ hour: 8 }]);
    const { body } = await server.request<{ entries: object[] }>('GET', '/v1/audit');
    expect(body.entries[1]).toMatchObject({ kind: 'refusal', reason: 'revoked' });
  });

  it.each([
    ['a correction', 'weather today', 'sorry, tomorrow'],
    ['an unrelated question', 'why is the sky blue', 'and who wrote Emma?'],
  ])('%s gets one answer, written with both messages in hand', async (_name, first, second) => {
    const server = await start();
    server.model.onPlan(stall()).onAnswer((request) => say(request.said.join(' + ')));
    const chat = server.chat();
    await chat.say(first, { id: 'a' });
    const stalled = await server.model.planAt(0);
    await chat.say(second, { id: 'b' });
    await stalled.closed;
    expect(await chat.ended()).toMatchObject({ state: 'completed', message_ids: ['a', 'b'] });
    expect(chat.texts('reply')).toEqual([`${first} + ${second}`]);
    expect(chat.texts('reflex').length).toBeLessThan(2);
  });

  it('waits for the running skill before it plans again', async () => {
    const table = new PuppetSkill('table.book', { slow: true });
    const server = await start({ skills: [table] });
    server.model.onPlan(book());
    const chat = server.chat();
    await chat.say('book a table at 7');
    const run = await table.started();
    await chat.say('for two');
    expect((await chat.view()).handoff).toMatchObject({ taken: 1, messages: [{}, { text: 'for two' }] });
    expect(run.context.signal.aborted).toBe(false);
    run.finish();
    await chat.ended();
    expect(server.model.plans).toHaveLength(2);
    expect(server.model.plans[1]).toMatchObject({
      lastUser: 'for two',
      toolResults: [expect.stringContaining('Ran')],
    });
  });
});

describe('groups', () => {
  it('answers Bo after Ana, with his own rights', async () => {
    const door = new PuppetSkill('door.open', { slow: true });
    const server = await start({ skills: [door], env: { OWNERS: 'Ana', GUEST_SKILLS: 'clock.*' } });
    server.model.onPlan(call('door_open', {}), say('done'), call('door_open', { again: true }));
    const chat = server.chat({ group: true });
    const ana = await chat.say('twospeed, open the door', { speaker: 'Ana' });
    const run = await door.started();
    const bo = await chat.say('twospeed, open it again', { speaker: 'Bo' });
    expect((await chat.say('and the garage', { speaker: 'Cy' })).turn_id).toBeNull();
    run.finish();
    await chat.ended(bo.turn_id);

    expect(chat.of('turn').map((turn) => [turn.turn_id, turn.state])).toEqual([
      [ana.turn_id, 'working'],
      [ana.turn_id, 'completed'],
      [bo.turn_id, 'working'],
      [bo.turn_id, 'completed'],
    ]);
    expect(server.model.plans[1]!.text).not.toMatch(/open it again|garage/);
    expect(server.model.plans[2]!.toolNames).not.toContain('door_open');
    expect(door.runs).toHaveLength(1);
  });

  it('answers everyone with GROUP_REPLY=always', async () => {
    const chat = (await start({ env: { GROUP_REPLY: 'always' } })).chat({ group: true, speaker: 'Bo' });
    expect(await chat.ask('anyone hungry?')).toEqual(['ok']);
  });
});
