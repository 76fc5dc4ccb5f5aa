import { TwospeedClient } from '../../src/client';
import { Conversations } from '../../src/conversation/conversations';
import { replay } from '../../src/conversation/log/replay';
import { ConversationStore } from '../../src/store/conversation-store';
import { question } from '../support/authority';
import { describeWithBroker, useBroker } from '../support/broker';
import { useCheck } from '../support/check';
import { startCore } from '../support/core';
import { useJsonFiles } from '../support/json-files';
import { eventually } from '../support/eventually';
import { PuppetSkill } from '../support/puppet-skill';
import { Relay, SENDER } from '../support/relay';
import { ScriptedModel, call, gate, httpError, say, stall } from '../support/scripted-model';
import { type TestServer, useServers } from '../support/test-server';
import { VirtualClock } from '../support/virtual-clock';

const start = useServers();
const file = useJsonFiles();
const PROFILES = file({
  butler: { PERSONA: 'A butler.', REFLEX_REACTIONS: 'off', MIN_BURST_DELAY_MS: 20 },
  pirate: { PERSONA: 'A pirate.', MIN_BURST_DELAY_MS: 40 },
  locked: { SKILLS_DENY: 'bank.*' },
});
const TALK = 'the river was grey';
const OPENER = 'oh no\n\nWhat a day.';

const voice = ({ model }: TestServer) => /Your voice: (.*)/.exec(model.answers.at(-1)!.system)![1];

describe("an event's profile", () => {
  it('is remembered, shown, and kept over a restart', async () => {
    const server = await start({ env: { PROFILES } });
    const chat = server.chat();
    expect(await chat.view()).toMatchObject({ profile: null });
    await new TwospeedClient({ url: server.url }).post(chat.id, {
      text: TALK,
      profile: 'butler',
      speed: 'fast',
    });
    await chat.ended();
    await server.restart();
    await chat.ask(TALK);
    expect([voice(server), (await chat.view()).profile]).toEqual(['A butler.', 'butler']);
  });

  it.each([{ profile: 'nobody' }, { profile: 'constructor' }, { profile: 7 }, { speed: 'warp' }])(
    'is a 400 that stores nothing: %j',
    async (fields) => {
      const chat = (await start({ env: { PROFILES } })).chat();
      const { status, text } = await chat.post({ text: TALK, ...fields });
      expect([status, text]).toEqual([400, expect.stringContaining(`${Object.keys(fields)[0]} must be`)]);
      expect((await chat.sync()).events).toEqual([]);
    },
  );

  it('is not taken from a stale event, or from a reflex key', async () => {
    const server = await start({ env: { PROFILES, API_KEYS: 'client', REFLEX_KEYS: 'button' } });
    const chat = server.chat({}, { key: 'client' });
    await chat.ask(TALK, { seq: 2 });
    expect((await chat.post({ text: TALK, seq: 1, profile: 'butler' })).status).toBe(409);
    expect((await chat.post({ type: 'cancel', profile: 'butler' }, { key: 'button' })).status).toBe(202);
    expect((await chat.view()).profile).toBeNull();
    expect((await chat.say('can you book me a table?')).reflex).not.toBeNull();
  });

  it("gives way to the deployment's settings while it is not in the file", async () => {
    const server = await start({ env: { PROFILES, PERSONA: 'Plain.' } });
    const chat = server.chat();
    await chat.ask(TALK, { profile: 'butler' });
    await server.restart({ PROFILES: undefined });
    await chat.ask(TALK);
    expect([voice(server), (await chat.view()).profile]).toEqual(['Plain.', null]);
    expect(server.logs.filter(({ msg }) => msg.includes('not in PROFILES'))).toMatchObject([
      { profile: 'butler' },
    ]);
    await server.restart();
    await chat.ask(TALK);
    expect(voice(server)).toBe('A butler.');
  });

  it("is a relay's persona_id, if there is such a profile", async () => {
    const relay = new Relay(await start({ env: { PROFILES } }));
    const profiles = [];
    for (const persona_id of ['sage', 'pirate', 'sage', 7]) {
      expect((await relay.post({ ...relay.body(TALK), persona_id })).status).toBe(200);
      profiles.push((await relay.chat().view()).profile);
    }
    expect(profiles).toEqual([null, 'pirate', 'pirate', 'pirate']);
  });
});

describe('a change of profile in a turn', () => {
  it('gives the steered answer the new voice, in a log that still replays', async () => {
    const server = await start({ env: { PROFILES } });
    server.model.onPlan(stall());
    const chat = server.chat();
    expect((await chat.say('can you book me a table?', { profile: 'butler' })).reflex).toBeNull();
    await server.model.planAt(0);
    await chat.ask('can you book it for four?', { profile: 'pirate' });
    expect([voice(server), chat.texts('reflex').length]).toEqual(['A pirate.', 1]);
    const { rows } = await server.app.get(ConversationStore).rows(chat.id, 0, { rows: 1000, bytes: 1e6 });
    const { logged, replayed } = replay(rows);
    expect([replayed, replayed.length]).toEqual([logged, 2]);
  });

  it('stops a call that the new one denies, though the plan began before it', async () => {
    const pay = new PuppetSkill('bank.pay');
    const server = await start({ env: { PROFILES }, skills: [pay] });
    const planned = gate();
    server.model.onPlan(call('bank_pay').after(planned));
    const chat = server.chat();
    await chat.say('pay them');
    await planned.reached;
    await chat.send('backchannel', { profile: 'locked' });
    planned.open();
    await chat.ended();
    expect([pay.runs, chat.of('skill')[0]!.summary]).toEqual([[], expect.stringContaining('not allowed')]);
  });

  it('stops a call that the new one denies, though it was waiting for a yes', async () => {
    const pay = new PuppetSkill('bank.pay', { policy: 'confirm' });
    const server = await start({ env: { PROFILES }, skills: [pay] });
    server.model.onPlan(call('bank_pay'));
    const chat = server.chat();
    await chat.say('pay them');
    await question(chat);
    await chat.ask('yes', { profile: 'locked' });
    expect([pay.runs, chat.of('skill')[0]!.summary]).toEqual([[], expect.stringContaining('not allowed')]);
  });
});

describe("a profile's policy", () => {
  const loose = file({ loose: { SKILLS_DENY: null, SKILLS_CONFIRM: '*', OWNERS: 'Eve', GUEST_SKILLS: '*' } });

  it.each([{ SKILLS_DENY: 'bank.*' }, { OWNERS: 'Ana', GUEST_SKILLS: 'clock.*' }])(
    'cannot lift %j',
    async (env) => {
      const pay = new PuppetSkill('bank.pay');
      const server = await start({ env: { PROFILES: loose, ...env }, skills: [pay] });
      server.model.onPlan(call('bank_pay'));
      await server.chat({ profile: 'loose', speaker: 'Eve' }).ask('pay them');
      expect(server.model.plans[0]!.toolNames).not.toContain('bank_pay');
      expect(pay.runs).toEqual([]);
    },
  );

  it("cannot turn a skill's own review into a confirm", async () => {
    const skills = [new PuppetSkill('bank.pay', { policy: 'review' })];
    const server = await start({ env: { PROFILES: loose }, skills });
    server.model.onPlan(call('bank_pay'));
    const chat = server.chat({ profile: 'loose', speaker: 'Eve' });
    await chat.say('pay them');
    expect((await question(chat)).policy).toBe('review');
  });

  it('is warned about where a pattern matches nothing', async () => {
    const { logs } = await start({ env: { PROFILES } });
    expect(logs.filter(({ msg }) => msg.includes('matches no skill'))).toMatchObject([
      { profile: 'locked', setting: 'SKILLS_DENY', pattern: 'bank.*' },
    ]);
  });
});

describe("a profile's model", () => {
  it.each([true, false])(
    'on another server does all its work, with no key (the deployment has a model: %s)',
    async (model) => {
      const other = await ScriptedModel.start();
      const local = { OPENAI_BASE_URL: other.url, VALUES: 'No gossip.' };
      const env = { PROFILES: file({ local }), OPENAI_API_KEY: model ? 'the-key' : undefined };
      const server = await start({ env, model });
      await server.chat().ask(TALK);
      const chat = server.chat({ profile: 'local' });
      await chat.ask('a secret');
      await chat.until('reflection');
      await other.close();

      expect(other.requests).toHaveLength(3);
      expect(other.requests.at(-1)!.system).toContain('No gossip.');
      expect(JSON.stringify(other.requests.map(({ headers }) => headers))).not.toContain('the-key');
      expect(
        server.model.requests.map(({ headers, text }) => [headers.authorization, text.includes('a secret')]),
      ).toEqual(model ? Array(2).fill(['Bearer the-key', false]) : []);
    },
  );

  it("on the deployment's server has its key, and shares its limit on calls", async () => {
    const PROFILES = file({ small: { MODEL_NAME: 'small' } });
    const server = await start({ env: { PROFILES, OPENAI_API_KEY: 'the-key', MODEL_MAX_CONCURRENCY: '1' } });
    const first = gate();
    server.model.onPlan(say('done').after(first));
    await server.chat().say(TALK);
    await first.reached;
    const chat = server.chat({ profile: 'small' });
    await chat.say(TALK);
    // The first turn's draft waits, and so do both calls of the second.
    await eventually(async () =>
      (await server.request('GET', '/metrics')).text.includes('model_queue_depth 3'),
    );
    expect(server.model.requests).toHaveLength(1);
    first.open();
    await chat.ended();
    expect(server.model.plans[1]).toMatchObject({
      body: { model: 'small' },
      headers: { authorization: 'Bearer the-key' },
    });
  });
});

describe('PROFILE_SPLIT', () => {
  it('gives a profile to new conversations only, for good, unless they name one', async () => {
    const server = await start({ env: { PROFILES } });
    const [old, fresh, chosen] = [server.chat(), server.chat(), server.chat()];
    await old.ask(TALK);
    await server.restart({ PROFILE_SPLIT: 'butler:100' });
    expect((await fresh.say('can you book me a table?')).reflex).toBeNull();
    await Promise.all([old.ask(TALK), chosen.ask(TALK, { profile: 'locked' })]);
    await server.restart({ PROFILE_SPLIT: 'pirate:100' });
    const views = await Promise.all([old, fresh, chosen].map((chat) => chat.view()));
    expect(views.map(({ profile }) => profile)).toEqual([null, 'butler', 'locked']);
  });
});

describe('speed', () => {
  it("scales one speaker's delay before a burst, until they change it", async () => {
    const clock = new VirtualClock();
    const core = await startCore({
      clock,
      env: { REFLEX_REACTIONS: 'off' },
      model: {
        configured: true,
        complete: ({ onText }) => (
          onText?.(OPENER),
          Promise.resolve({ kind: 'completed', text: '', calls: [] })
        ),
      },
    });
    const gaps = [];
    const events = [['Ana', 'fast'], ['Ben'], ['Ana'], ['Ben', 'slow'], ['Ana', 'normal']] as const;
    for (const [speaker, speed] of events) {
      void core.get(Conversations).post('home', { type: 'message', text: TALK, speaker, speed });
      await clock.advance(5000);
      const { rows } = await core.get(ConversationStore).rows('home', 0, { rows: 1000, bytes: 1e6 });
      const [opener, burst] = rows.filter(({ type }) => type === 'bubble').slice(-2);
      gaps.push(burst!.at - opener!.at);
    }
    await core.close();
    expect(gaps).toEqual([750, 1500, 750, 2250, 1500]);
  });

  it("is stored, and scales the profile's delay in a response to a relay", async () => {
    const server = await start({ env: { PROFILES } });
    server.model.onAnswer(say(OPENER));
    const relay = new Relay(server);
    await relay.chat().send('backchannel', { speaker: SENDER, speed: 'slow', profile: 'pirate' });
    await server.restart();
    expect((await relay.say(TALK)).burst_delay_ms).toBe(60);
  });
});

describe('/metrics', () => {
  it('counts times, paths and interruptions under each profile', async () => {
    const server = await start({ env: { PROFILES } });
    server.model.onAnswer(say(OPENER));
    await server.chat({ profile: 'butler' }).ask(TALK);
    const relay = new Relay(server);
    await relay.post({ ...relay.body(TALK), persona_id: 'butler' });

    server.model.reset();
    server.model.onRequest(() => stall());
    const chat = server.chat({ profile: 'pirate' });
    await chat.say(TALK);
    await server.model.planAt(0);
    await chat.say('and cold');
    for (const type of ['interrupt', 'interrupt', 'pause', 'cancel']) await chat.send(type);
    await chat.ended();
    await chat.send('cancel');

    const { text } = await server.request('GET', '/metrics');
    const counts = [...text.matchAll(/^twospeed_(\w+(?:total|count)\{.*profile=.*\}) ([1-9].*)$/gm)];
    expect(Object.fromEntries(counts.map(([, series, value]) => [series, Number(value)]))).toEqual({
      'first_bubble_seconds_count{profile="butler"}': 2,
      'last_bubble_seconds_count{profile="butler"}': 2,
      'turns_total{state="completed",profile="butler"}': 2,
      'replies_total{via="timed_turn",path="burst",profile="butler"}': 1,
      'replies_total{via="edge_request",path="burst",profile="butler"}': 1,
      'turns_total{state="cancelled",profile="pirate"}': 1,
      'interruptions_total{kind="steer",profile="pirate"}': 1,
      'interruptions_total{kind="interrupt",profile="pirate"}': 1,
      'interruptions_total{kind="pause",profile="pirate"}': 1,
      'interruptions_total{kind="cancel",profile="pirate"}': 1,
    });
    expect(text).toContain('twospeed_interruptions_total{kind="cancel",profile="butler"} 0');
  });
});

describe('twospeed check', () => {
  const rig = useCheck();

  it('tries the model of each profile that has its own, and fails with it', async () => {
    rig.model.onRequest(({ body, isPlan, toolResults }) => {
      if (body.model === 'gone') return httpError(404, 'The model `gone` does not exist');
      return isPlan && toolResults.length === 0 ? call('weather_forecast', { location: 'Oslo' }) : undefined;
    });
    const PROFILES = file({ a: { MODEL_NAME: 'small' }, b: { MODEL_NAME: 'gone' }, c: { PERSONA: 'Dry.' } });
    const { passed, out } = await rig.check({ PROFILES });
    expect(
      out.match(/^(\w+) +(model|tool calls) +(Profile \w+: )?\w+/gm)?.map((line) => line.replace(/ +/g, ' ')),
    ).toEqual([
      'ok model gpt',
      'ok tool calls It',
      'ok model Profile a: small',
      'ok tool calls Profile a: It',
      'FAIL model Profile b: gone',
      'skip tool calls Profile b: Not',
    ]);
    expect(passed).toBe(false);
  });

  it('names a bad entry', async () => {
    const { passed, out } = await rig.check({ PROFILES: file({ a: { PORT: 1 } }) });
    expect([passed, out]).toEqual([false, expect.stringMatching(/^FAIL .*profile "a": PORT/)]);
  });
});

describeWithBroker('over the broker', () => {
  const rig = useBroker();

  it('a profile is taken, and an unknown one is dead-lettered', async () => {
    const { server, peer } = await rig.start({ env: { PROFILES, RMQ_EVENTS: 'true' } });
    await peer.post({ conversation_id: 'hall', text: TALK, profile: 'nobody' });
    expect((await peer.deadLetter()).reason).toContain('profile must be');
    await peer.post({ conversation_id: 'hall', text: TALK, profile: 'pirate', speed: 'fast' });
    await server.chat({}, { id: 'hall' }).ended();
    expect(voice(server)).toBe('A pirate.');
  });
});
