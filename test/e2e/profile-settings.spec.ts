import { setTimeout as sleep } from 'node:timers/promises';
import de from '../../config/languages/de.json';
import { declarationsOf } from '../../config/setting';
import { Settings, sectionsOf } from '../../config/settings';
import { useJsonFiles } from '../support/json-files';
import { PuppetSkill } from '../support/puppet-skill';
import { Relay } from '../support/relay';
import { type ModelRequest, type Script, ScriptedModel, call, say, stall } from '../support/scripted-model';
import { TestServer } from '../support/test-server';

const file = useJsonFiles();
const pay = new PuppetSkill('bank.pay');
const search = new PuppetSkill('web.search', { effect: 'read', slow: true });
const SMALL_TALK = 'the river was grey';
const OPENER = 'oh no\n\nWhat a day.';

let server: TestServer;
let threads = 0;

/** One conversation, with or without a profile. */
function talk(profile: string | undefined) {
  const { model } = server;
  const chat = server.chat({ profile, speaker: 'Ana', pace: 'none' });
  return {
    chat,
    async prompts(text = SMALL_TALK) {
      await chat.ask(text);
      return { plan: model.plans[0]!, answer: model.answers[0]! };
    },
    async reaction(text: string) {
      return (await chat.say(text, { pace: 'timed' })).reflex;
    },
    async relayed(answer: string) {
      const relay = new Relay(server);
      model.onAnswer(say(answer));
      const body = relay.body(SMALL_TALK, { thread: `t${++threads}` });
      return (await relay.post({ ...body, persona_id: profile })).body;
    },
    async policyOfPaying() {
      model.onPlan(call('bank_pay'));
      await chat.say('pay them');
      await chat.until('turn', ({ state }) => state !== 'working');
      return chat.of('approval')[0]?.policy;
    },
    /** What is to happen gets all the time it needs. What is not is watched for briefly. */
    async soon(happened: () => boolean) {
      const deadline = Date.now() + (profile ? 20_000 : 200);
      while (Date.now() < deadline && !happened()) await sleep(20).then(() => chat.sync());
      return happened();
    },
  };
}

type Talk = ReturnType<typeof talk>;
type Case = [value: unknown, isInForce: (talk: Talk) => Promise<boolean>];

const inBothPrompts = (text: string) => async (t: Talk) =>
  Object.values(await t.prompts()).every(({ system }) => system.includes(text));
const sent = (field: string, value: unknown): Case => [
  value,
  async (t) => (await t.prompts()).plan.body[field] === value,
];
const burstDelay = (chars: number): Case => [
  7,
  async (t) => (await t.relayed(`oh no\n\n${'x'.repeat(chars)}`)).burst_delay_ms === 7,
];
const silences = (text: string): Case => [1, async (t) => (await t.reaction(text)) === null];
const outputLimit = ({ body }: ModelRequest) => Number(body.max_tokens ?? body.max_completion_tokens);
const givesUpOn = (answer: Script): Case => [
  20,
  async (t) => {
    server.model.onAnswer(answer);
    await t.chat.say(SMALL_TALK);
    return t.soon(() => t.chat.of('turn').some(({ state }) => state === 'failed'));
  },
];
const withholdsPaying = async (t: Talk) => !(await t.prompts()).plan.toolNames.includes('bank_pay');

const elsewhere = new ScriptedModel();
const CASES: Record<string, Case> = {
  OPENAI_BASE_URL: [
    () => elsewhere.url,
    async (t) => {
      elsewhere.onAnswer(say('From elsewhere.'));
      return (await t.chat.ask(SMALL_TALK))[0] === 'From elsewhere.';
    },
  ],
  MODEL_NAME: sent('model', 'small'),
  RESPONSE_MODEL_NAME: ['wordy', async (t) => (await t.prompts()).answer.body.model === 'wordy'],
  MODEL_REASONING_EFFORT: sent('reasoning_effort', 'high'),
  MODEL_TEMPERATURE: sent('temperature', 0.3),
  MODEL_CONTEXT_TOKENS: [1024, async (t) => outputLimit((await t.prompts()).plan) < 1024],
  MODEL_MAX_OUTPUT_TOKENS: [77, async (t) => outputLimit((await t.prompts()).plan) === 77],
  MODEL_FIRST_TOKEN_TIMEOUT_MS: givesUpOn(stall()),
  MODEL_IDLE_TIMEOUT_MS: givesUpOn(stall('Well')),

  AGENT_NAME: [
    'Jeeves',
    async (t) =>
      (await t.chat.say('Jeeves, the river was grey', { group: true })).turn_id !== null &&
      (await server.model.planAt(0)).system.includes('called Jeeves'),
  ],
  PERSONA: ['A butler.', async (t) => (await t.prompts()).answer.system.includes('A butler.')],
  INSTRUCTIONS: ['Sell figs.', inBothPrompts('Sell figs.')],
  VALUES: [['No gossip.'], inBothPrompts('- No gossip.')],
  VALUES_CHECK: [true, async (t) => (await t.policyOfPaying()) === 'confirm'],
  MEDIUM: [
    'speech',
    async (t) => {
      server.model.onAnswer(say('It is **grey**.'));
      return (await t.chat.ask(SMALL_TALK))[0] === 'It is grey.';
    },
  ],
  GROUP_REPLY: ['always', async (t) => (await t.chat.say(SMALL_TALK, { group: true })).turn_id !== null],
  DEFAULT_TIMEZONE: ['Asia/Tokyo', async (t) => (await t.prompts()).answer.notes.includes('Asia/Tokyo')],
  DEFAULT_LANGUAGE: [
    'de',
    async (t) => {
      server.model.onPlan(stall());
      await t.chat.say(SMALL_TALK);
      return de.phrases.cancel.includes((await t.chat.send('cancel')).reflex!.text);
    },
  ],

  SKILLS_CONFIRM: ['bank.*', async (t) => (await t.policyOfPaying()) === 'confirm'],
  SKILLS_REVIEW: ['bank.*', async (t) => (await t.policyOfPaying()) === 'review'],
  SKILLS_DENY: ['bank.*', withholdsPaying],
  OWNERS: ['Ben', async (t) => !(await t.prompts()).plan.toolNames.includes('web_search')],
  GUEST_SKILLS: [
    'clock.*',
    async (t) => {
      await t.chat.ask(SMALL_TALK, { speaker: 'a stranger' });
      return !server.model.plans[0]!.toolNames.includes('bank_pay');
    },
  ],

  REFLEX_FILLER_AFTER_MS: [
    10,
    async (t) => {
      server.model.onPlan(stall());
      await t.reaction(SMALL_TALK);
      return t.soon(() => t.chat.texts('reflex').length > 0);
    },
  ],
  REFLEX_PROGRESS_EVERY_MS: [
    30,
    async (t) => {
      server.model.onPlan(call('web_search'));
      await t.reaction('can you look up the river for me?');
      return t.soon(() => t.chat.texts('reflex').length > 1);
    },
  ],
  REFLEX_REACTIONS: ['off', async (t) => (await t.reaction('can you book me a table?')) === null],
  REFLEX_PACKS: [
    file({ en: { phrases: { request: ['At once, sir.', 'Very good.'] } } }),
    async (t) => (await t.reaction('can you book me a table?'))?.text === 'At once, sir.',
  ],
  REFLEX_GOOD_NEWS_THRESHOLD: silences('I got the job!'),
  REFLEX_BAD_NEWS_THRESHOLD: silences('my dog died'),
  REFLEX_REQUEST_THRESHOLD: silences('can you book me a table?'),

  RESPONSE_OVERLAP: [
    false,
    async (t) => {
      server.model.onPlan(call('bank_pay'), say('done'));
      await t.chat.ask(SMALL_TALK);
      return t.chat.of('turn').at(-1)!.usage!.model_calls === 3;
    },
  ],
  READ_AHEAD: [
    false,
    async (t) => {
      await t.chat.ask('what time is it?');
      return t.chat.of('skill').length === 0;
    },
  ],
  PLAN_GREETINGS: [true, (t) => t.chat.ask('hello').then(() => server.model.plans.length > 0)],
  FALSE_INTERRUPT_MS: [
    10,
    async (t) => {
      server.model.onPlan(stall());
      await t.chat.say(SMALL_TALK);
      await t.chat.send('interrupt');
      return t.soon(() => t.chat.of('receipt').some(({ receipt }) => receipt.read_as === 'resume'));
    },
  ],

  MAX_BUBBLE_CHARS: [
    25,
    async (t) => 'reply_bubbles' in (await t.relayed('The first sentence. The second one.')),
  ],
  MAX_SHORT_LENGTH: [3, async (t) => !(await t.relayed(OPENER)).reflex_message],
  MAX_VERY_SHORT_LENGTH: [3, async (t) => !(await t.relayed('Was it?\n\nWhat a day.')).reflex_message],
  EMOTIONAL_WORDS: [['gosh'], async (t) => !!(await t.relayed('gosh\n\nWhat a day.')).reflex_message],
  MIN_BURST_DELAY_MS: burstDelay(10),
  DEFAULT_BURST_DELAY_MS: burstDelay(200),
  MAX_BURST_DELAY_MS: burstDelay(400),
  REFLEX_SINGLE_BUBBLE: [true, async (t) => !!(await t.relayed('oh no')).reflex_message],
};

beforeAll(async () => {
  await elsewhere.listen();
  const profiles = Object.entries(CASES).map(([name, [value]]) => [
    name,
    { [name]: typeof value === 'function' ? (value as () => unknown)() : value },
  ]);
  const env = {
    PROFILES: file(Object.fromEntries(profiles) as object),
    VALUES: 'Be thrifty.',
    OWNERS: 'Ana',
    GUEST_SKILLS: 'bank.*,clock.*',
    FALSE_INTERRUPT_MS: '600000',
    READ_AHEAD: undefined,
    PLAN_GREETINGS: undefined,
  };
  server = await TestServer.start({ env, skills: [pay, search] });
});
afterAll(() => Promise.all([server.close(), elsewhere.close()]));

describe('a setting that is marked for profiles', () => {
  it('has a case here', () => {
    const marked = sectionsOf(new Settings()).flatMap(([, section]) =>
      declarationsOf(section).flatMap(({ names, perProfile }) => (perProfile ? names[0] : [])),
    );
    expect(Object.keys(CASES).sort()).toEqual(marked.sort());
  });

  it.each(Object.keys(CASES))(
    '%s is in force for its profile, and for no other conversation',
    async (name) => {
      const inForce = [];
      for (const profile of [name, undefined]) {
        server.model.reset();
        const t = talk(profile);
        inForce.push(await CASES[name]![1](t));
        await server.request('DELETE', t.chat.path);
      }
      expect(inForce).toEqual([true, false]);
    },
  );
});
