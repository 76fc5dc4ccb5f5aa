import { TwospeedClient } from '../../src/client';
import { Deployment } from '../support/deployment';
import { eventually } from '../support/eventually';
import { EDGE_SECRET, Relay } from '../support/relay';
import { call, calls, gate, say } from '../support/scripted-model';
import type { ServerProcess } from '../support/server-process';
import type { TestServer } from '../support/test-server';

jest.setTimeout(120_000);

const key = 'an-admin-key-for-tests';

let deployment: Deployment;
let a: ServerProcess;
let b: ServerProcess;

/** One conversation, as each instance serves it. Whichever hears of it first owns it. */
const both = (id: string) =>
  [a.chat({ pace: 'none' }, { id, key }), b.chat({ pace: 'none' }, { id, key })] as const;

describe('two processes that start together on an empty database', () => {
  beforeAll(async () => {
    deployment = await Deployment.create('postgres', { ADMIN_KEYS: key, EDGE_SECRET });
    [a, b] = await Promise.all([deployment.start(), deployment.start()]);
  });
  beforeEach(() => deployment.model.reset());
  afterEach(() => expect([...a.faults, ...b.faults, ...deployment.model.violations]).toEqual([]));
  afterAll(() => deployment.close());

  it('each take any event, and stream any conversation', async () => {
    const [onA, onB] = both('shared');
    const headers = { authorization: `Bearer ${key}`, accept: 'text/event-stream' };
    const stream = await fetch(`${b.url}${onB.path}/events`, { headers });
    await onA.ask('one');
    const answer = await onB.say('two', { id: 'm2' });
    await onB.ended(answer.turn_id);
    expect(await onB.post({ id: 'm2', text: 'two' })).toMatchObject({ status: 200, body: answer });
    expect(new Set(deployment.model.requests.map((request) => deployment.senderOf(request) === a))).toEqual(
      new Set([true]),
    );

    let streamed = '';
    for await (const chunk of stream.body!.pipeThrough(new TextDecoderStream())) {
      streamed += chunk;
      if (streamed.endsWith(`${JSON.stringify(onB.events.at(-1))}\n\n`)) break;
    }
    expect([...streamed.matchAll(/^data: (.*)$/gm)].map(([, json]) => JSON.parse(json!) as unknown)).toEqual(
      (await onA.sync()).events,
    );
  });

  it('take first events for one conversation at the same moment, each once', async () => {
    const chats = both('contested');
    const ids = Array.from({ length: 12 }, (_, index) => `m${index}`);
    const answers = await Promise.all(ids.map((id, index) => chats[index % 2]!.say(`note ${id}`, { id })));
    expect(new Set(answers.map(({ receipt }) => receipt.sequence)).size).toBe(ids.length);
    await Promise.all(answers.map(({ turn_id }) => chats[0].ended(turn_id)));
    expect(
      chats[0]
        .of('message')
        .map(({ id }) => id)
        .sort(),
    ).toEqual(ids.sort());
  });

  it('end a turn on one, before its next skill, when the other is told to stop', async () => {
    const [onA, onB] = both('stopped');
    const release = deployment.holdBank('First');
    deployment.model.onPlan(calls(call('bank_pay', { to: 'First' }), call('bank_pay', { to: 'Second' })));
    await onA.say('pay both');
    await eventually(() => deployment.runs('First') === 1);
    expect((await onB.say('stop')).receipt.actions).toContain('request_cancel');
    release();
    expect(await onB.ended()).toMatchObject({
      state: 'cancelled',
      outcome: { prevented: [{ arguments: { to: 'Second' } }] },
    });
    expect(deployment.runs('Second')).toBe(0);
  });

  it('start no skill past a "stop" that is stored, even if word of it was lost', async () => {
    const [onA] = both('unannounced');
    const thinking = gate();
    deployment.model.onPlan(call('bank_pay', { to: 'Una' }).after(thinking));
    await onA.say('pay Una');
    await thinking.reached;
    await deployment.postgres!.query(
      `insert into inbox (conversation_id, command) values ('unannounced', '{"kind":"post","posting":{"type":"cancel"}}')`,
    );
    thinking.open();
    expect(await onA.ended()).toMatchObject({ state: 'cancelled' });
    expect(deployment.runs('Una')).toBe(0);
  });

  it("show and answer each other's approvals", async () => {
    const [onA, onB] = both('approved');
    deployment.model.onPlan(call('bank_lend', { to: 'Ada' }));
    await onA.say('lend Ada');
    const { approval_id } = await onB.until('approval');
    expect(await onB.view()).toMatchObject({ state: 'awaiting_approval', pending_approval: { approval_id } });
    const answer = async (id: string, speaker?: string) =>
      (await b.request('POST', `${onB.path}/approvals/${id}`, { approve: true, speaker }, { key })).status;
    expect([await answer('nothing'), await answer(approval_id, 'Bo')]).toEqual([404, 403]);
    expect([await answer(approval_id), await answer(approval_id)]).toEqual([200, 409]);
    await onB.ended();
    expect(deployment.runs('Ada')).toBe(1);
  });

  it("list each other's approvals, and let staff into each other's conversations", async () => {
    const [onA, onB] = [both('waits on a')[0], both('waits on b')[1]];
    const [viaA, viaB] = [a, b].map(({ url }) => new TwospeedClient({ url, key })) as [
      TwospeedClient,
      TwospeedClient,
    ];
    for (const chat of [onB, onA]) {
      deployment.model.onPlan(call('bank_lend', { to: 'Eve' }));
      await chat.say('lend Eve');
      await chat.until('approval');
    }
    const waiting = async (via: TwospeedClient) =>
      (await via.approvals()).approvals.map(({ conversation_id }) => conversation_id);
    for (const via of [viaA, viaB]) expect(await waiting(via)).toEqual([onB.id, onA.id]);
    await viaB.handOver(onA.id, 'staff');
    const said = await viaB.say(onA.id, 'Sam here.', { author: 'Sam', id: 's1' });
    expect(await viaA.say(onA.id, 'Sam here.', { author: 'Sam', id: 's1' })).toEqual(said);
    expect([await waiting(viaB), (await onA.view()).handled_by]).toEqual([[onB.id], 'staff']);
    await onB.say('stop');
  });

  it("erase each other's conversations, turn and all", async () => {
    const [onA, onB] = both('erased');
    deployment.model.onPlan(call('bank_pay', { to: 'Quince' }).after(gate()));
    await onA.say('pay Quince');
    const plan = await deployment.model.planAt(0);
    expect((await b.request('DELETE', onB.path, undefined, { key })).status).toBe(204);
    await plan.closed;
    expect((await onB.sync()).events).toEqual([]);
    expect(await onA.view()).toMatchObject({ state: 'idle' });
    const traces = `select from conversations where id = 'erased' union all select from inbox where command like '%Quince%'`;
    expect(await deployment.postgres!.query(traces)).toEqual([]);
  });

  it('fire each reminder once', async () => {
    const plan = deployment.forgetfulPlanner();
    deployment.model.onRequest((request) => (request.isPlan ? plan(request) : undefined));
    const chats = ['r1', 'r2', 'r3', 'r4'].map((id, index) => both(id)[index % 2]!);
    await Promise.all(chats.map((chat) => chat.ask(`remind ${chat.id}`)));
    await Promise.all(chats.map((chat) => chat.bubble('notice')));
    // By the time that a later one has fired, any double of the first would be there.
    await chats[0]!.ask('remind last');
    await chats[0]!.bubble('notice', 1);
    const texts = (await Promise.all(chats.map((chat) => chat.sync()))).flatMap((chat) =>
      chat.texts('notice'),
    );
    expect(texts.map((text) => text.split(' ')[1]).sort()).toEqual(['last', 'r1', 'r2', 'r3', 'r4']);
  });

  it('send bubbles that one made down an edge socket on the other', async () => {
    const [viaA, viaB] = [a, b].map((server) => new Relay(server as unknown as TestServer));
    const socket = await viaB!.connect();
    await eventually(async () => (await deployment.postgres!.query('select from edge_sockets')).length === 1);
    const plan = deployment.forgetfulPlanner();
    deployment.model.onRequest((request) =>
      request.isPlan ? plan(request) : say(`On it: ${request.lastUser}.`),
    );
    const inResponse = await viaA!.ask('remind stretch');
    await eventually(() => socket.texts.some((text) => String(text).startsWith('Reminder: stretch')));

    const logged = (await viaA!.chat(undefined, key).sync()).of('bubble').map(({ text }) => text);
    expect([...inResponse, ...socket.texts].sort()).toEqual(logged.sort());
    expect(deployment.senderOf(deployment.model.plans[0]!)).toBe(a);
    await socket.close();
  });
});
