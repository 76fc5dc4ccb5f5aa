import { AsyncResource } from 'node:async_hooks';
import { Authority } from '../../src/authority/authority';
import { GRANT_LIFETIME_MS, type GatedCall, type Grant } from '../../src/authority/grants';
import { Conversations } from '../../src/conversation/conversations';
import { ReflexController } from '../../src/reflex';
import { SkillsRegistry } from '../../src/skills/skills-registry';
import { StoppedClock, audit, refusals } from '../support/authority';
import { PuppetSkill } from '../support/puppet-skill';
import { call, gate } from '../support/scripted-model';
import { useServers } from '../support/test-server';

const start = useServers();
const realStep = Reflect.get(ReflexController.prototype, 'step');
const unmarked = () => undefined;
afterEach(() => jest.restoreAllMocks());

async function setUp() {
  const [door, clock] = [new PuppetSkill('door.open'), new StoppedClock()];
  const server = await start({ skills: [door], clock });
  const chat = server.chat({ pace: 'none' });
  const authority = server.app.get(Authority);
  /** All that a real call has, but for where it comes from. */
  const stray: GatedCall = {
    id: 'stray',
    conversationId: chat.id,
    plan: 1,
    skillId: 'door.open',
    arguments: {},
  };
  const open = () => (server.model.onPlan(call('door_open', { which: 'shed' })), chat.ask('open the shed'));
  return { door, clock, server, chat, authority, stray, open, dispatch: authority.dispatch.bind(authority) };
}

describe('outside the deliberative lane', () => {
  const ways: Record<string, (attempt: () => unknown) => unknown> = {
    directly: (attempt) => attempt(),
    'through a timer': (attempt) => new Promise((resolve) => setTimeout(() => resolve(attempt()))),
    'through a promise': (attempt) => Promise.resolve().then(attempt),
  };

  // The second is reported by the turn, so the reflex lane is entered from the deliberative one.
  describe.each(['message', 'work_started'])('reflex code that handles %s', (type) => {
    it.each(Object.entries(ways))('gets no grant %s, and the refusal is audited', async (_name, way) => {
      const { server, chat, authority, stray, door } = await setUp();
      let verdict: unknown;
      jest.spyOn(ReflexController.prototype, 'step').mockImplementation(function (
        this: ReflexController,
        input,
        now,
      ) {
        if (input.type === type) verdict ??= way(() => authority.grant(stray));
        return realStep.call(this, input, now);
      });
      await chat.ask('open the shed');
      expect(await verdict).toEqual({ kind: 'refused', reason: 'wrong_lane' });
      expect(await audit(server)).toMatchObject([
        { kind: 'refusal', reason: 'wrong_lane', call_id: 'stray' },
      ]);
      expect(door.runs).toEqual([]);
    });
  });

  it('a running skill gets none either', async () => {
    const { authority, stray, door, open } = await setUp();
    door.run = async () => ({ status: 'success', summary: JSON.stringify(await authority.grant(stray)) });
    const run = jest.spyOn(door, 'run');
    await open();
    expect(await run.mock.results[0]!.value).toMatchObject({
      summary: expect.stringContaining('wrong_lane'),
    });
  });

  it('a good grant is of no use', async () => {
    const { server, authority, dispatch, door, open } = await setUp();
    const outside = new AsyncResource('outside');
    authority.dispatch = (...args) => outside.runInAsyncScope(() => dispatch(...args));
    await open();
    expect([door.runs, await refusals(server)]).toEqual([[], ['wrong_lane']]);
  });

  it("nobody can reach a skill's code", async () => {
    const registry = (await setUp()).server.app.get(SkillsRegistry);
    expect(() => registry.claimRunner()).toThrow('only through Authority');
    expect(registry.get('door.open')).not.toHaveProperty('run');
  });
});

describe('a grant is refused', () => {
  it.each<[string, string, (grant: Grant, real: GatedCall) => [Grant, GatedCall]]>([
    ['made up', 'forged', (_grant, real) => [{} as Grant, real]],
    ['copied', 'forged', (grant, real) => [Object.create(grant) as Grant, real]],
    ['for other arguments', 'altered', (grant, real) => [grant, { ...real, arguments: { which: 'safe' } }]],
    ['for another skill', 'altered', (grant, real) => [grant, { ...real, skillId: 'clock.now' }]],
    ['for another plan', 'altered', (grant, real) => [grant, { ...real, plan: 2 }]],
  ])('when it is %s', async (_name, reason, tamper) => {
    const { server, authority, dispatch, door, open } = await setUp();
    authority.dispatch = (grant, real, mark) => dispatch(...tamper(grant, real), mark);
    await open();
    expect([door.runs, await refusals(server)]).toEqual([[], [reason]]);
  });

  it('when its arguments change while its record is being stored', async () => {
    const { server, authority, dispatch, door, open } = await setUp();
    authority.dispatch = (grant, real, mark) => {
      const dispatching = dispatch(grant, real, mark);
      Object.assign(real.arguments, { which: 'safe' });
      return dispatching;
    };
    await open();
    expect([door.runs, await refusals(server)]).toEqual([[], ['altered']]);
  });

  it('when it is reused, at the same time or later', async () => {
    const { server, authority, dispatch, door, open } = await setUp();
    authority.dispatch = async (grant, real, mark) => {
      const [first] = await Promise.all([dispatch(grant, real, mark), dispatch(grant, real, unmarked)]);
      await dispatch(grant, real, unmarked);
      return first;
    };
    await open();
    expect([door.runs.length, await refusals(server)]).toEqual([1, ['reused', 'reused']]);
  });

  it('when it has expired', async () => {
    const { server, clock, authority, dispatch, door, open } = await setUp();
    authority.dispatch = (...args) => ((clock.time += GRANT_LIFETIME_MS), dispatch(...args));
    await open();
    expect([door.runs, await refusals(server)]).toEqual([[], ['expired']]);
  });

  it('when it was kept from another turn', async () => {
    const { server, authority, dispatch, door, open } = await setUp();
    let kept: [Grant, GatedCall] | undefined;
    authority.dispatch = (grant, real) => {
      if (kept) return dispatch(...kept, unmarked);
      kept = [grant, real];
      return Promise.resolve({ kind: 'refused', reason: 'policy' });
    };
    await open();
    await open();
    expect([door.runs, await refusals(server)]).toEqual([[], ['wrong_turn']]);
  });

  it('when a steer has come since', async () => {
    const { server, chat, authority, dispatch, door, open } = await setUp();
    const between = gate();
    authority.dispatch = async (...args) => (await between.pass(), dispatch(...args));
    const opening = open();
    await between.reached;
    await chat.say('actually, tell me a joke instead');
    between.open();
    await opening;
    expect([door.runs, await refusals(server)]).toEqual([[], ['revoked']]);
  });

  it('when a cancel arrives while its record is being stored', async () => {
    const { server, chat, authority, dispatch, door, open } = await setUp();
    authority.dispatch = (...args) => {
      const dispatching = dispatch(...args);
      void server.app.get(Conversations).post(chat.id, { type: 'cancel' });
      return dispatching;
    };
    await open();
    expect(door.runs).toEqual([]);
    expect((await chat.ended()).outcome).toMatchObject({
      unknown: [],
      prevented: [{ skill_id: 'door.open' }],
    });
  });
});

it('gives nothing to code left over from a turn that has ended', async () => {
  const { authority, dispatch, stray, open } = await setUp();
  let leftOver: (() => Promise<unknown>) | undefined;
  authority.dispatch = (...args) => {
    leftOver = AsyncResource.bind(() => authority.grant(stray));
    return dispatch(...args);
  };
  await open();
  expect(await leftOver!()).toEqual({ kind: 'refused', reason: 'wrong_lane' });
});
