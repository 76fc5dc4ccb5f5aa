import { setTimeout as sleep } from 'node:timers/promises';
import { Chat } from '../support/chat';
import { Deployment } from '../support/deployment';
import { eventually } from '../support/eventually';
import { say, stall } from '../support/scripted-model';
import type { ServerProcess } from '../support/server-process';

jest.setTimeout(120_000);

const OPENER = 'Oh wow, nice!';
const REST = ['Here is the middle of it.', 'And here is the end.'];
const ANSWER = [OPENER, ...REST];

let deployment: Deployment;
let server: ServerProcess;

/** It follows the server from one process to the next. */
const chatWith = (id: string, fields = {}) =>
  new Chat({ request: (...args) => server.request(...args) }, id, { pace: 'none', ...fields }, {});

const slowRequests = () => deployment.model.requests.filter((request) => request.lastUser.includes('slow'));

/** In the first process, a "slow" plan never ends and a "halting" answer stops short. */
async function deploy(env = {}) {
  deployment = await Deployment.create('sqlite', env);
  const plan = deployment.forgetfulPlanner();
  deployment.model.onRequest((request) => {
    const words = deployment.senderOf(request) === deployment.processes[0] ? request.lastUser : '';
    if (request.isPlan) return words.includes('slow') ? stall() : plan(request);
    return words.includes('halting') ? stall(`${OPENER}\n\n`, 'Here') : say(ANSWER.join('\n\n'));
  });
  server = await deployment.start();
}

describe('after SIGKILL and a restart', () => {
  const thinking = chatWith('thinking');
  const halfSaid = chatWith('half said');
  const unsent = chatWith('unsent', { pace: 'delivered' });
  const paused = chatWith('paused');
  const asking = chatWith('asking');
  const running = chatWith('running');
  const finished = chatWith('finished', { pace: 'delivered' });
  let firstAnswer: unknown;

  beforeAll(async () => {
    await deploy();
    deployment.holdBank('Rae');
    firstAnswer = await thinking.say('a slow one', { id: 'm1' });
    await Promise.all([halfSaid.say('a halting one'), unsent.say('a story'), paused.say('a slow one')]);
    await Promise.all([asking.say('lend Ada'), running.say('pay Rae'), finished.say('pay Fin halting')]);
    await paused.send('pause');
    await Promise.all([halfSaid, unsent, finished].map((chat) => chat.bubble('reply')));
    await asking.until('approval');
    await eventually(() => deployment.runs('Rae') === 1);
    await unsent.send('backchannel');
    await server.kill();
    server = await deployment.start();
  });

  afterAll(() => deployment.close());

  it('an unfinished turn carries on under its id, and a repeated event gets its first answer', async () => {
    expect(await thinking.ended()).toMatchObject({
      state: 'completed',
      turn_id: thinking.of('turn')[0]!.turn_id,
    });
    expect(thinking.texts('reply')).toEqual(ANSWER);
    expect(await thinking.post({ id: 'm1', text: 'a slow one' })).toMatchObject({
      status: 200,
      body: firstAnswer,
    });
  });

  it('an answer that was cut short is finished, with no bubble twice', async () => {
    await halfSaid.ended();
    expect(halfSaid.texts('reply')).toEqual(ANSWER);
  });

  it('unsent bubbles go out, with no second call to the model', async () => {
    for (const index of ANSWER.keys())
      await unsent.send('delivered', { bubble_id: (await unsent.bubble('reply', index)).bubble_id });
    await unsent.ended();
    expect(unsent.texts('reply')).toEqual(ANSWER);
    const requests = deployment.model.requests.filter((request) => request.lastUser === 'a story');
    expect(requests.map((request) => deployment.senderOf(request))).not.toContain(server);
  });

  it('a pause holds until it is lifted', async () => {
    await eventually(
      () => slowRequests().filter((request) => deployment.senderOf(request) === server).length >= 4,
    );
    expect(await paused.view()).toMatchObject({ state: 'paused' });
    expect((await paused.sync()).texts('reply')).toEqual([]);
    await paused.say('go on');
    await paused.ended();
    expect(paused.texts('reply')).toEqual(ANSWER);
  });

  it('a pending approval keeps its id and deadline, and can be answered', async () => {
    const { approval_id, expires_at } = await asking.until('approval');
    expect((await asking.view()).pending_approval).toMatchObject({ approval_id, expires_at });
    await asking.say('yes');
    expect(await asking.ended()).toMatchObject({ state: 'completed' });
    expect(asking.texts('notice')).toHaveLength(1);
    expect(deployment.runs('Ada')).toBe(1);
  });

  it('a call that had started is unknown, is told, and runs again only if approved', async () => {
    const { approval_id } = await running.until('approval');
    expect(running.of('skill')).toMatchObject([{ skill_id: 'bank.pay', status: 'unknown' }]);
    expect(running.texts('notice')).toEqual([
      expect.stringMatching(/can't tell whether it went through/),
      expect.stringMatching(/^I tried this before/),
    ]);
    await server.request('POST', `${running.path}/approvals/${approval_id}`, { approve: false });
    await running.ended();
    expect(deployment.runs('Rae')).toBe(1);
  });

  it('a write that had finished gives its stored result to a plan that asks again', async () => {
    const askedAgain = () =>
      deployment.model.plans.find((plan) => plan.lastUser.includes('Fin') && plan.toolResults.length === 2);
    await eventually(askedAgain);
    const [first, again] = askedAgain()!.toolResults;
    const note = expect.stringContaining('Not run again');
    expect(JSON.parse(again!)).toEqual({ status: 'success', summary: first, note });
    expect(deployment.runs('Fin')).toBe(1);
  });

  it('a second process on the file refuses to start, says why, and leaves the first alone', async () => {
    const second = deployment.spawn();
    await expect(second.listening).rejects.toThrow('exited (1)');
    expect(second.stderr).toMatch(
      /DATABASE_URL: cannot open .*test\.db: another twospeed process is using it/,
    );
    expect(second.stderr).not.toMatch(/^\s+at /m);
    expect(await chatWith('later').ask('a story')).not.toEqual([]);
  });

  it('the audit chain is valid, and nothing has hit a fault', async () => {
    expect((await server.request('GET', '/v1/audit/verify')).body).toMatchObject({ valid: true });
    expect([...server.faults, ...deployment.model.violations]).toEqual([]);
  });
});

describe('after being down past every deadline', () => {
  const LIMIT_MS = 3000;
  const working = chatWith('working');
  const paused = chatWith('paused');
  const asking = chatWith('asking');

  beforeAll(async () => {
    const limit = String(LIMIT_MS);
    await deploy({ PAUSE_TIMEOUT_MS: limit, APPROVAL_TIMEOUT_MS: limit, REFLEX_FILLER_AFTER_MS: limit });
    await asking.say('lend Ada');
    await asking.until('approval');
    await paused.say('a slow one');
    await Promise.all([paused.send('pause'), working.say('the slow boat')]);
    await server.kill();
    await sleep(LIMIT_MS);
    // An approval's deadline that was counted anew from the restart would be ten minutes off.
    server = await deployment.start({ TURN_TIMEOUT_MS: limit, APPROVAL_TIMEOUT_MS: '600000' });
  });

  afterAll(() => deployment.close());

  it('a working turn fails with a notice, and its filler is dropped', async () => {
    expect(await working.ended()).toMatchObject({ state: 'failed' });
    expect(working.of('bubble')).toMatchObject([
      { kind: 'notice', text: expect.stringMatching(/offline for too long/) },
    ]);
  });

  it('a pause has run out', async () => {
    const [{ state, at }, atRestart] = await Promise.all([paused.ended(), working.ended()]);
    expect(state).toBe('cancelled');
    expect(Date.parse(at) - Date.parse(atRestart.at)).toBeLessThan(LIMIT_MS / 2);
    expect(paused.texts('notice')).toEqual([expect.stringMatching(/on hold for a long time/)]);
  });

  it('an approval has expired, and its skill never runs', async () => {
    const { approval_id } = await asking.until('approval', ({ state }) => state === 'expired');
    expect(approval_id).toBe(asking.of('approval')[0]!.approval_id);
    await asking.ended();
    expect(deployment.runs('Ada')).toBe(0);
  });
});
