import { startCore } from '../../test/support/core';
import { PuppetSkill } from '../../test/support/puppet-skill';
import { VirtualClock } from '../../test/support/virtual-clock';
import { Conversations } from '../conversation/conversations';
import type { LogEvent } from '../conversation/log/log-events';
import { type ChatRequest, type ChatResult, type ModelFailure } from '../llm/chat-model';
import { textsOf } from '../llm/tokens';
import { sleep } from '../runtime/clock';
import type { Skill } from '../skills/skill';
import { ConversationStore } from '../store/conversation-store';

/** What the planner does next: calls such as `light.set on`, a failure, or waiting to be interrupted. */
type Step = string[] | ModelFailure | 'wait';

const CALL_MS = 100;
const closers: (() => Promise<void>)[] = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

/** The loop with its real gate and ledger, a scripted planner, and a writer that says "ok". */
async function loop(
  steps: Step[],
  options: { skills?: Skill[]; env?: Record<string, string>; writer?: ModelFailure } = {},
) {
  const clock = new VirtualClock();
  const light = new PuppetSkill('light.set');
  const requests: ChatRequest[] = [];
  const complete = async (request: ChatRequest, signal: AbortSignal): Promise<ChatResult> => {
    requests.push(request);
    const step = request.purpose === 'plan' ? (steps.shift() ?? []) : options.writer;
    await sleep(
      clock,
      step === 'wait' ? 100_000 : request.purpose === 'plan' ? CALL_MS : CALL_MS / 2,
      signal,
    );
    if (signal.aborted || step === 'wait') return { kind: 'aborted' };
    if (typeof step === 'string') return { kind: 'failed', reason: step, cause: step };
    if (!step) request.onText?.('ok');
    const calls = (step ?? []).map((words, index) => {
      const [toolId = '', to] = words.split(/ (.*)/);
      return {
        id: `${requests.length}.${index}`,
        toolId,
        arguments: to?.startsWith('{') ? to : JSON.stringify({ to }),
      };
    });
    return { kind: 'completed', text: '', calls };
  };
  const skills = [light, ...(options.skills ?? [])];
  const env = { REFLEX_REACTIONS: 'off', ...options.env };
  const core = await startCore({ clock, model: { configured: true, complete }, skills, env });
  closers.push(() => core.close());

  return {
    switches: () => light.runs.map(({ args }) => args.to),
    plans: () => requests.filter(({ purpose }) => purpose === 'plan'),
    writerSaw: () =>
      requests
        .findLast(({ purpose }) => purpose === 'answer')!
        .messages.flatMap(textsOf)
        .join('\n'),
    /** Each is said once everything before it has come to rest. @returns what the person got. */
    async say(...texts: string[]) {
      for (const text of texts) {
        void core.get(Conversations).post('home', { type: 'message', text, pace: 'none' });
        await clock.advance(5000);
      }
      const { rows } = await core.get(ConversationStore).rows('home', 0, { rows: 1000, bytes: 1e6 });
      const events = rows.map(({ type, data }) => ({ type, ...JSON.parse(data) }) as LogEvent);
      return {
        state: events.findLast((event) => event.type === 'turn')?.state,
        bubbles: events.flatMap((event) => (event.type === 'bubble' ? event.text : [])),
        skills: events.flatMap((event) =>
          event.type === 'skill' ? `${event.skill_id} ${event.status}` : [],
        ),
      };
    },
  };
}

const [ON, OFF] = ['light.set on', 'light.set off'];

describe('a write', () => {
  it.each<[string, Step[], string[]]>([
    [
      'is done again after another, over several plans',
      [[ON], 'wait', [OFF], 'wait', [ON]],
      ['on', 'off', 'on'],
    ],
    ['is done again after another, in one reply', [[ON, OFF, ON]], ['on', 'off', 'on']],
    ['is done again after another of its own reply', [[ON, OFF], 'wait', [ON]], ['on', 'off', 'on']],
    ['runs once when a reply repeats it', [Array<string>(8).fill(ON)], ['on']],
    ['runs once when a reply repeats a series', [[ON, OFF, ON, OFF, ON, OFF]], ['on', 'off']],
    ['runs once when a later plan repeats it', [[ON], 'wait', [ON], 'wait', [ON]], ['on']],
    ['runs once with a read in between', [[ON, 'clock.now {}', ON]], ['on']],
    [
      'runs once when a later plan asks for the same series again',
      [[ON, OFF], 'wait', [ON, OFF, 'light.set dim']],
      ['on', 'off', 'dim'],
    ],
  ])('%s', async (_, steps, switches) => {
    const messages = ['first', 'second', 'third'].slice(
      0,
      1 + steps.filter((step) => step === 'wait').length,
    );
    const turn = await loop(steps);
    expect(await turn.say(...messages)).toMatchObject({ state: 'completed', bubbles: ['ok'] });
    expect(turn.switches()).toEqual(switches);
    expect(turn.writerSaw().match(/Ran light\.set/g)).toHaveLength(switches.length);
  });

  it('runs again when the person asks in another turn', async () => {
    const turn = await loop([[ON], [], [ON]]);
    await turn.say('light on', 'and once more');
    expect(turn.switches()).toEqual(['on', 'on']);
  });

  it('that failed is tried again only once the person has spoken', async () => {
    const run = jest.fn(() => Promise.resolve({ status: 'failed', summary: 'No table is free.' } as const));
    const table = Object.assign(new PuppetSkill('table.book'), { run });
    await (
      await loop([['table.book 7'], ['table.book 7'], 'wait', ['table.book 7']], { skills: [table] })
    ).say('book', 'try again');
    expect(run).toHaveBeenCalledTimes(2);
  });

  it('that throws is unknown, and is not run again unasked', async () => {
    const run = jest.fn(() => Promise.reject(new Error('socket hang up')));
    const turn = await loop([['table.book 7'], ['table.book 7']], {
      skills: [Object.assign(new PuppetSkill('table.book'), { run })],
    });
    expect(await turn.say('book')).toMatchObject({
      state: 'awaiting_approval',
      skills: ['table.book unknown'],
    });
    expect(run).toHaveBeenCalledTimes(1);
  });

  it('is done again after another that may have happened', async () => {
    const dim = Object.assign(new PuppetSkill('light.dim'), {
      run: () => Promise.reject(new Error('socket hang up')),
    });
    const turn = await loop([[ON], ['light.dim low'], 'wait', [ON]], { skills: [dim] });
    await turn.say('on, then dim', 'no, on again');
    expect(turn.switches()).toEqual(['on', 'on']);
  });

  it("is not the local planner's to make once the model has made one", async () => {
    const remind = 'reminders.add_item {"item":"Call Mum","when":"tomorrow at 5pm"}';
    const turn = await loop([[remind], 'wait', 'unreachable'], { writer: 'unreachable' });
    expect(await turn.say('remind me to call mum tomorrow at 5pm', 'and what time is it?')).toMatchObject({
      skills: ['reminders.add_item success', 'clock.now success'],
      bubbles: [expect.stringContaining('Call Mum'), expect.stringContaining('may not be everything')],
    });
  });

  it('is told, once, before the person is asked to approve its correction', async () => {
    const table = Object.assign(new PuppetSkill('table.book', { policy: 'confirm' }), {
      describe: ({ to }: Record<string, unknown>) => `book a table for ${String(to)}`,
    });
    const turn = await loop([['table.book 7'], 'wait', ['table.book 8'], ['table.book 9']], {
      skills: [table],
    });
    expect((await turn.say('a table for 7', 'yes', 'make it 8', 'no')).bubbles).toEqual([
      'OK to book a table for 7?',
      'Already done: book a table for 7.',
      'OK to book a table for 8?',
      'OK to book a table for 9?',
    ]);
  });
});

describe('a planner that goes round in circles', () => {
  it.each([
    ['one write', ON, 4],
    ['one read', 'sky.look up', 4],
    ['a tool that does not exist', 'no.such thing', 3],
  ])('on %s is stopped, and the writer answers', async (_, words, plans) => {
    const turn = await loop(Array<Step>(20).fill([words]), {
      skills: [new PuppetSkill('sky.look', { effect: 'read' })],
    });
    expect(await turn.say('go')).toMatchObject({ state: 'completed', bubbles: ['ok'] });
    expect(turn.plans()).toHaveLength(plans);
  });

  it('on new calls is stopped at MAX_PLAN_STEPS', async () => {
    const turn = await loop(Array.from({ length: 20 }, (_, level) => [`light.set ${level}`]));
    expect(await turn.say('go')).toMatchObject({
      state: 'failed',
      bubbles: [expect.stringContaining('Ran light.set'), expect.stringMatching(/^Sorry/)],
    });
    expect(turn.switches()).toHaveLength(8);
  });
});

describe.each(['true', 'false'])('with RESPONSE_OVERLAP=%s, when only the planner fails', (overlap) => {
  const env = { RESPONSE_OVERLAP: overlap };

  it.each<ModelFailure>(['unreachable', 'rejected', 'refused', 'broken'])(
    'as %s, the writer words what was done',
    async (reason) => {
      const turn = await loop([[ON], reason], { env });
      expect(await turn.say('light on, and more')).toMatchObject({ state: 'completed', bubbles: ['ok'] });
      expect(turn.writerSaw()).toMatch(/Ran light\.set.*Planning failed/s);
    },
  );

  it('before any call, the writer is told that nothing ran, and the turn has failed', async () => {
    const turn = await loop(['broken'], { env });
    expect(await turn.say('light on')).toMatchObject({ state: 'failed', bubbles: ['ok'] });
    expect(turn.writerSaw()).toMatch(/Nothing ran.*Planning failed/s);
  });
});

it.each([
  [
    {},
    'I can only help with lists, reminders, the weather and the time. Try "add milk to my shopping list".',
  ],
  [{ SKILLS_DENY: 'reminders.*,weather.*' }, 'I can only help with the time. Try "what time is it?".'],
  [{ OWNERS: 'Ana', GUEST_SKILLS: 'light.*' }, "I can't help with that."],
])('offers only what the speaker can use when the model is down, with %j', async (env, offer) => {
  const turn = await loop(['unreachable'], { env, writer: 'unreachable' });
  expect((await turn.say('write a poem')).bubbles).toEqual([
    `Sorry, I can't reach my language model right now, so ${offer}`,
  ]);
});

it.each<[string, Step[]]>([
  ['both models fail', ['broken']],
  ['only the writer fails', [[]]],
])('points talk of self-harm to human help when %s', async (_, steps) => {
  const turn = await loop(steps, { writer: 'broken' });
  expect((await turn.say('I want to kill myself')).bubbles).toEqual([
    expect.stringMatching(/someone you trust/),
  ]);
});
