import { Conversations } from '../../src/conversation/conversations';
import { ConversationHosts } from '../../src/conversation/hosting/conversation-hosts';
import type { Skill } from '../../src/skills/skill';
import { SkillsRegistry } from '../../src/skills/skills-registry';
import { KEYS, StoppedClock, audit, question, refusals, verify } from '../support/authority';
import { type PuppetOptions, PuppetSkill } from '../support/puppet-skill';
import { call, calls, gate, say, stall } from '../support/scripted-model';
import { type ServerOptions, useServers } from '../support/test-server';

const start = useServers();
const refundOf = (amount: number, order = 'A1') => call('shop_refund', { order, amount });
const WITHDRAWN =
  "I'm no longer waiting for approval to go ahead with your refund request, and I haven't done it.";

/** Ana has asked for a refund, which waits for staff. */
async function waiting(options: ServerOptions = {}, refunding: PuppetOptions = {}) {
  const refund = new PuppetSkill('shop.refund', { policy: 'review', ...refunding });
  const order = new PuppetSkill('shop.order', { effect: 'read', slow: true });
  const note = new PuppetSkill('shop.note');
  const server = await start({ ...options, skills: [refund, order, note], env: { ...KEYS, ...options.env } });
  server.model.onPlan(refundOf(120));
  const chat = server.chat({ speaker: 'Ana', pace: 'none' }, { key: 'client-key' });
  await chat.say('refund my order');
  const review = await question(chat);
  const answer = async (body: object = {}, id = review.approval_id) => {
    const path = `${chat.path}/approvals/${id}`;
    return (await server.request('POST', path, { approve: true, ...body }, { key: 'admin-key' })).status;
  };
  const states = async () =>
    (await chat.sync())
      .of('approval')
      .flatMap(({ approval_id, state }) => (approval_id === review.approval_id ? state : []));
  const amounts = () => refund.runs.map(({ args }) => args.amount);
  const handOver = (to: 'staff' | 'agent') => server.app.get(Conversations).handOver(chat.id, to);
  const host = () => server.app.get(ConversationHosts).find(chat.id)!;
  return { server, chat, review, answer, states, amounts, refund, order, note, handOver, host };
}

describe('a review', () => {
  it('is asked for in words fit for a customer, while staff get the exact call', async () => {
    const { chat, review } = await waiting();
    expect(chat.texts('notice').join()).not.toMatch(/shop|A1|admin|"/);
    expect(review).toMatchObject({ skill_id: 'shop.refund', arguments: { order: 'A1', amount: 120 } });
  });

  it('outlasts talk and a restart, and then runs in the turn that asked', async () => {
    const { server, chat, review, answer, states, amounts } = await waiting();
    for (const text of ['thanks so much for your help', 'hello?'])
      expect(await chat.ask(text)).toEqual(['ok']);
    expect(server.model.plans.at(-1)?.notes).toMatch(/waits for approval.*"amount":120/s);
    expect(server.model.answers.at(-1)?.notes).toMatch(/waits for approval.*refund request/s);
    await server.restart();
    expect(await chat.view()).toMatchObject({
      state: 'awaiting_approval',
      pending_approval: { approval_id: review.approval_id },
    });
    expect(await answer({ speaker: 'Sam', reason: 'it came broken' })).toBe(200);
    expect((await chat.ended(review.turn_id)).state).toBe('completed');
    expect([await states(), amounts()]).toEqual([['pending', 'granted'], [120]]);
    expect(chat.of('skill')).toMatchObject([{ turn_id: review.turn_id }]);
    expect(chat.of('bubble').at(-1)).toMatchObject({ kind: 'reply', turn_id: review.turn_id });
    expect(server.model.answers.at(-1)?.notes).toMatch(/it came broken.*Ran shop.refund/s);
    expect(server.model.answers.at(-1)?.said.slice(-2)).toEqual(['hello?', 'refund my order']);
    expect((await audit(server))[0]).toMatchObject({ approved_by: 'Sam', answer_reason: 'it came broken' });
    expect(await chat.view()).toMatchObject({ state: 'idle', pending_approval: null });
  });

  it('outlasts a restart at which its skill is missing', async () => {
    const skills: Skill[] = [new PuppetSkill('shop.refund', { policy: 'review' })];
    const server = await start({ skills });
    server.model.onPlan(refundOf(120));
    const chat = server.chat({ pace: 'none' });
    await chat.say('refund my order');
    const { approval_id, turn_id } = await question(chat);
    const refund = skills.pop()!;
    await server.restart();
    await chat.ask('what are your hours?');
    server.app.get(SkillsRegistry).register(refund, 'mcp');
    await server.request('POST', `${chat.path}/approvals/${approval_id}`, { approve: true });
    await chat.ended(turn_id);
    expect(chat.of('skill')).toMatchObject([{ status: 'success' }]);
  });

  it('names who declined it and why, to the audit chain and the writer', async () => {
    const { server, chat, review, answer, amounts } = await waiting();
    await answer({ approve: false, speaker: 'Sam', reason: 'past 30 days' });
    await chat.ended(review.turn_id);
    expect(amounts()).toEqual([]);
    expect(server.model.answers.at(-1)?.notes).toContain('past 30 days');
    expect(await audit(server)).toMatchObject([
      { reason: 'approval_denied', denied_by: 'Sam', answer_reason: 'past 30 days' },
    ]);
    expect(await verify(server)).toMatchObject({ valid: true });
  });

  it('makes way for another speaker, and keeps its deadline', async () => {
    const { chat, review, states } = await waiting();
    expect(await chat.ask('where is my order?', { speaker: 'Bo' })).toEqual(['ok']);
    await chat.say('stop', { speaker: 'Bo' });
    expect(await states()).toEqual(['pending']);
    expect((await chat.view()).pending_approval?.expires_at).toBe(review.expires_at);
  });

  it('waits for the turn under way before it runs', async () => {
    const { server, chat, review, answer, amounts, order } = await waiting();
    server.model.onPlan(call('shop_order', {}));
    const { turn_id } = await chat.say('where is my other order?');
    const run = await order.started();
    await answer();
    await chat.until('turn', ({ state }) => state === 'paused');
    expect(amounts()).toEqual([]);
    run.finish();
    await chat.ended(review.turn_id);
    expect([(await chat.ended(turn_id)).state, amounts()]).toEqual(['completed', [120]]);
  });

  it('can wait beside another, and each is answered by itself', async () => {
    const { server, chat, review, answer, amounts } = await waiting();
    server.model.onPlan(refundOf(80, 'B2'));
    await chat.say('refund my other order');
    const second = await question(chat, 1);
    await answer();
    await chat.ended(review.turn_id);
    await answer({}, second.approval_id);
    await chat.ended(second.turn_id);
    expect(amounts()).toEqual([120, 80]);
  });

  it('has its outcome told at once while another question waits', async () => {
    const { server, chat, review, answer, amounts } = await waiting({ env: { SKILLS_CONFIRM: 'shop.note' } });
    server.model.onPlan(call('shop_note', {}));
    await chat.say('note my new address');
    await question(chat, 1);
    await answer();
    await chat.until('bubble', ({ text }) => text.includes("haven't done it yet"));
    await chat.say('yes');
    await chat.ended(review.turn_id);
    expect([amounts(), chat.of('skill').length]).toEqual([[120], 2]);
  });

  it("once approved, waits a minute at most behind someone else's question", async () => {
    const { server, chat, answer } = await waiting({ env: { SKILLS_CONFIRM: 'shop.note' } });
    server.model.onPlan(call('shop_note', {}));
    await chat.say('note my new address', { speaker: 'Bo' });
    await question(chat, 1);
    await answer();
    const { speaker, at, expires_at } = await question(chat, 2);
    expect([speaker, Date.parse(expires_at) - Date.parse(at) <= 60_000]).toEqual(['Bo', true]);
  });

  it('has a refusal audited once, over a restart at which it is aside', async () => {
    const { server, chat, review, answer, order } = await waiting();
    server.model.onPlan(call('shop_order', {}));
    await chat.say('where is my other order?');
    const run = await order.started();
    await answer({ approve: false });
    const restarting = server.restart();
    setTimeout(() => run.finish(), 100);
    await restarting;
    await chat.ended(review.turn_id);
    expect((await refusals(server)).filter((reason) => reason === 'approval_denied')).toHaveLength(1);
  });

  it('is not asked for twice', async () => {
    const { server, chat } = await waiting();
    server.model.onPlan(refundOf(120));
    await chat.ask('any news on my refund?');
    expect([chat.of('approval').length, await refusals(server)]).toEqual([1, ['already_asked']]);
  });

  it('is refused when too many wait', async () => {
    const { server, chat } = await waiting();
    for (let order = 1; order <= 20; order++) {
      server.model.onPlan(refundOf(60, `B${order}`));
      const { turn_id } = await chat.say(`refund B${order}`);
      await chat.until('turn', (turn) => turn.turn_id === turn_id && turn.state !== 'working');
    }
    expect([chat.of('approval').length, await refusals(server)]).toEqual([20, ['too_many_reviews']]);
  });

  it('expires while it is aside, and the person is told', async () => {
    const { chat, review, states } = await waiting({ env: { APPROVAL_TIMEOUT_MS: '2000' } });
    await chat.ask('what are your hours?');
    await chat.ended(review.turn_id);
    expect(await states()).toEqual(['pending', 'expired']);
    expect(chat.texts('notice').at(-1)).toMatch(/wasn't approved in time/);
  });

  it('comes after word of what was done before it', async () => {
    const { server, chat } = await waiting();
    server.model.onPlan(calls(call('shop_note', {}), refundOf(80, 'B2')));
    await chat.say('note that, and refund B2');
    await question(chat, 1);
    expect(chat.texts('notice').at(-2)).toBe('Already done: run shop.note.');
  });
});

describe('a review over a restart', () => {
  it('is not said to be undone if its call was running at a crash, however long the outage', async () => {
    const clock = new StoppedClock();
    const { server, chat, review, answer, refund, host } = await waiting({ clock }, { slow: true });
    await answer();
    await refund.started();
    await host().release();
    clock.time += 3_600_000;
    await server.restart();
    expect(await chat.ended(review.turn_id)).toMatchObject({ cause: 'outage' });
    expect(chat.texts('notice').slice(1)).toEqual([expect.stringContaining('May or may not have gone')]);
  });

  it('outlasts the stop of something nearer, though stored before tasks were marked as under review', async () => {
    const { server, chat, states, order, host } = await waiting();
    delete host().conversation!.lane.controller.toJSON().tasks[0]!.underReview;
    await server.restart();
    server.model.onPlan(call('shop_order', {}));
    const { turn_id } = await chat.say('where is my other order?');
    await order.started();
    await chat.say('stop');
    await chat.ended(turn_id);
    expect(await states()).toEqual(['pending']);
  });
});

describe('a refusal by staff', () => {
  const DECLINED = "I didn't go ahead with your refund request: it was declined.";

  it('is told if a stop ends its turn while that is still aside', async () => {
    const { server, chat, review, answer, order } = await waiting();
    server.model.onPlan(call('shop_order', {}));
    await chat.say('where is my other order?');
    await order.started();
    await answer({ approve: false });
    await chat.say('stop');
    await chat.ended(review.turn_id);
    expect(chat.texts('notice').slice(1)).toEqual([DECLINED]);
  });

  it('names its request to the models, as it may come in the middle of another', async () => {
    const { server, chat, answer, order } = await waiting();
    server.model.onPlan(call('shop_order', {}));
    const { turn_id } = await chat.say('where is my other order?');
    const run = await order.started();
    const answers = server.model.answers.length;
    await answer({ approve: false, reason: 'past 30 days' });
    run.finish();
    await chat.ended(turn_id);
    expect(server.model.answers[answers]?.notes).toMatch(/declined.*refund request.*past 30 days/s);
  });

  it('is told before its turn asks for another review', async () => {
    const { server, chat, answer } = await waiting();
    server.model.onPlan(refundOf(60));
    await answer({ approve: false });
    await question(chat, 1);
    expect(chat.texts('notice').slice(1)).toEqual([DECLINED, expect.stringContaining('I need approval')]);
  });

  it('is told if staff take over before the answer is written', async () => {
    const { server, chat, review, answer, handOver } = await waiting();
    const plans = server.model.plans.length;
    server.model.onPlan(stall());
    await answer({ approve: false });
    await server.model.planAt(plans);
    await handOver('staff');
    await chat.ended(review.turn_id);
    expect(chat.texts('notice').slice(1)).toEqual([DECLINED]);
  });
});

it('voids the review of a second try once the first turns out to have gone through', async () => {
  const env = { SKILL_TIMEOUT_MS: '50', CANCEL_GRACE_MS: '1' };
  const { server, chat, review, answer, refund } = await waiting({ env }, { slow: true, ignoresAbort: true });
  await answer();
  await chat.ended(review.turn_id);
  server.model.onPlan(refundOf(120));
  await chat.say('try it again');
  const second = await question(chat, 1);
  await chat.ask('what are your hours?');
  refund.runs[0]!.finish();
  await chat.until('bubble', ({ text }) => text.includes('did go through after all'));
  expect([await answer({}, second.approval_id), refund.runs.length]).toEqual([409, 1]);
  await chat.ended(second.turn_id);
});

describe('whoever asked', () => {
  it.each([[[]], [['what are your hours?']]])(
    'withdraws it with "stop" after %j, and is told',
    async (talk) => {
      const { chat, review, answer, states } = await waiting();
      for (const text of talk) await chat.ask(text);
      await chat.say('stop');
      expect((await chat.ended(review.turn_id)).state).toBe('cancelled');
      expect([await states(), await answer()]).toEqual([['pending', 'void'], 409]);
      expect(chat.texts('notice').at(-1)).toBe(WITHDRAWN);
    },
  );

  it('stops something nearer first, and is told that the review stands', async () => {
    const { server, chat, states, order } = await waiting();
    server.model.onPlan(call('shop_order', {}));
    const { turn_id } = await chat.say('where is my other order?');
    await order.started();
    await chat.say('stop');
    await chat.ended(turn_id);
    expect(await states()).toEqual(['pending']);
    expect(chat.texts('notice').at(-1)).toMatch(/still waiting/);
  });

  it('stops a call that has been approved and has yet to run', async () => {
    const { server, chat, review, answer, amounts, order } = await waiting();
    server.model.onPlan(call('shop_order', {}));
    await chat.say('where is my other order?');
    await order.started();
    await answer({ speaker: 'Sam' });
    await chat.say('stop');
    expect([(await chat.ended(review.turn_id)).state, amounts()]).toEqual(['cancelled', []]);
    expect(await audit(server)).toContainEqual(
      expect.objectContaining({ reason: 'revoked', approved_by: 'Sam' }),
    );
  });

  it('holds it with "hold on", however long ago they asked', async () => {
    const { chat, review, answer, amounts } = await waiting();
    await chat.ask('what are your hours?');
    await chat.say('hold on');
    await answer();
    await chat.until('bubble', ({ text }) => text.includes("haven't done it yet"));
    expect(amounts()).toEqual([]);
    await chat.say('go on');
    await chat.ended(review.turn_id);
    expect(amounts()).toEqual([120]);
  });

  it('corrects it, and the first is void even if it was approved meanwhile', async () => {
    const { server, chat, review, answer, amounts } = await waiting();
    const planning = gate();
    server.model.onPlan(refundOf(80).after(planning));
    await chat.say('actually, make it 80');
    await answer();
    planning.open();
    const second = await question(chat, 1);
    expect((await chat.ended(review.turn_id)).state).toBe('cancelled');
    expect(chat.texts('notice')[1]).toBe(WITHDRAWN);
    await answer({}, second.approval_id);
    await chat.ended(second.turn_id);
    expect(amounts()).toEqual([80]);
  });

  it('withdraws it in their own words, by a tool that nobody else is offered or can use', async () => {
    const { server, chat, review, states } = await waiting();
    const withdraw = call('conversation_withdraw_request', { request: review.turn_id });
    server.model.onPlan(withdraw);
    await chat.ask('she does not want that refund', { speaker: 'Bo' });
    expect(await states()).toEqual(['pending']);
    expect(server.model.plans.flatMap(({ toolNames }) => toolNames).join()).not.toContain('withdraw');
    server.model.onPlan(withdraw);
    await chat.ask('I found the parcel, so I will keep it');
    expect(server.model.plans.map(({ toolNames }) => toolNames).join()).toContain('withdraw');
    expect([await states(), chat.texts('notice').at(-1)]).toEqual([['pending', 'void'], WITHDRAWN]);
  });

  it.each([
    ['no', 'denied'],
    ['No, thanks', 'denied'],
    ...['oh no', 'no way', '👎', 'no problem', 'no rush'].map((text) => [text, 'pending']),
  ])('says %j straight after, and leaves it %s', async (text, state) => {
    const { chat, states } = await waiting();
    await chat.say(text);
    expect((await states()).at(-1)).toBe(state);
  });

  it('does not decline it by saying "no" to a question of staff', async () => {
    const { server, chat, states } = await waiting();
    await server.app.get(Conversations).announce(chat.id, { id: '1', text: 'Was it opened?', author: 'Sam' });
    await chat.ask('no');
    expect(await states()).toEqual(['pending']);
  });
});

describe('with staff', () => {
  it('stays, and an approved call runs on the hand-back, even after a restart', async () => {
    const { server, chat, review, answer, amounts, handOver } = await waiting();
    await handOver('staff');
    expect(await chat.say('is anyone there?')).toMatchObject({ reflex: null, turn_id: null });
    await answer();
    await server.restart();
    expect(await chat.view()).toMatchObject({ state: 'paused', handled_by: 'staff' });
    expect([amounts(), (await chat.sync()).texts('notice').at(-1)]).toEqual([
      [],
      expect.stringMatching(/haven't done it yet/),
    ]);
    await handOver('agent');
    await chat.ended(review.turn_id);
    expect(amounts()).toEqual([120]);
  });

  it('is told at once if it is declined, with no model', async () => {
    const { server, chat, review, answer, handOver } = await waiting();
    await handOver('staff');
    server.model.onAnswer(say('never said'));
    await answer({ approve: false, reason: 'past 30 days' });
    expect((await chat.ended(review.turn_id)).state).toBe('completed');
    expect(chat.texts('notice').slice(1)).toEqual([expect.stringMatching(/declined \(“past 30 days”\)/)]);
    expect([chat.texts('reply'), await refusals(server)]).toEqual([[], ['approval_denied']]);
  });

  it('can still be stopped by whoever asked', async () => {
    const { chat, review, states, handOver } = await waiting();
    await handOver('staff');
    expect((await chat.say('stop')).reflex).toBeNull();
    await chat.ended(review.turn_id);
    expect(await states()).toEqual(['pending', 'void']);
  });
});

it('lasts with no model, which says that it is waiting', async () => {
  const server = await start({ model: false, env: { SKILLS_REVIEW: 'reminders.add_item' } });
  const chat = server.chat({ speaker: 'Ana', pace: 'none' });
  await chat.say('add figs to my shopping list');
  const { approval_id, turn_id } = await question(chat);
  expect((await chat.ask('any news?')).join(' ')).toMatch(/still waiting for approval/);
  await server.request('POST', `${chat.path}/approvals/${approval_id}`, { approve: true });
  await chat.ended(turn_id);
  expect([chat.of('skill').length, chat.texts('reply').at(-1)]).toEqual([1, expect.stringContaining('figs')]);
});

it("logs a confirm's shorter deadline when someone else is waiting", async () => {
  const server = await start({ skills: [new PuppetSkill('bank.pay', { policy: 'confirm' })] });
  server.model.onPlan(call('bank_pay', {}));
  const chat = server.chat({ speaker: 'Ana', pace: 'none' });
  await chat.say('pay it');
  const first = await question(chat);
  await chat.say('what time is it?', { speaker: 'Bo' });
  const again = await question(chat, 1);
  expect(again.approval_id).toBe(first.approval_id);
  expect(Date.parse(again.expires_at) - Date.parse(again.at)).toBeLessThanOrEqual(60_000);
  expect((await chat.view()).pending_approval?.expires_at).toBe(again.expires_at);
});
