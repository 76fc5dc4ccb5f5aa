import { startCore } from '../../test/support/core';
import { PuppetSkill } from '../../test/support/puppet-skill';
import { VirtualClock } from '../../test/support/virtual-clock';
import type { ChatModel, ToolCall } from '../llm/chat-model';
import type { Pace } from '../reflex/inputs';
import { sleep } from '../runtime/clock';
import { Conversations } from './conversations';
import { LogFeed } from './log/log-feed';
import type { InboundEvent } from './inbound-event';

const HOUR_MS = 3_600_000;

interface Script {
  readonly answer?: string;
  readonly thinkMs?: number;
  readonly calls?: Pick<ToolCall, 'toolId'>[];
  readonly skills?: PuppetSkill[];
  readonly env?: Record<string, string>;
}

/** Posts each event at its time. @returns when each bubble and each change of state came, in milliseconds. */
async function play(
  { answer = 'fine', thinkMs = 100, calls = [], skills, env }: Script,
  ...events: [number, InboundEvent][]
) {
  const clock = new VirtualClock();
  const began = clock.now();
  const model: ChatModel = {
    configured: true,
    async complete({ purpose, onText }, signal) {
      await sleep(clock, thinkMs, signal);
      if (signal.aborted) return { kind: 'aborted' };
      onText?.(answer);
      const planned = purpose === 'plan' ? calls.splice(0) : [];
      return {
        kind: 'completed',
        text: answer,
        calls: planned.map((call) => ({ id: 'x', arguments: '{}', ...call })),
      };
    },
  };
  const core = await startCore({
    clock,
    model,
    skills,
    env: { PLAN_GREETINGS: 'true', REFLEX_PROGRESS_EVERY_MS: '0', ...env },
  });
  for (const [at, posting] of events) clock.after(at, () => void core.get(Conversations).post('c', posting));
  await clock.advance(HOUR_MS);
  const page = await core.get(LogFeed).page('c', 0);
  await core.close();
  return page.events.flatMap((event) => {
    const at = Date.parse(event.at) - began;
    if (event.type === 'bubble') return `${at} ${event.kind === 'reply' ? event.text : `(${event.kind})`}`;
    return 'state' in event || 'status' in event
      ? `${at} ${event.type} ${'state' in event ? event.state : event.status}`
      : [];
  });
}

const message = (text: string, pace?: Pace, speaker?: string): InboundEvent => ({
  type: 'message',
  text,
  pace,
  speaker,
});

describe('pace', () => {
  const answer = 'ooh how was it?\n\nTell me. All of it.\n\nnow';

  it('timed sends an opener at once, and the burst after its delay', async () => {
    expect(await play({ answer }, [0, message('hi')])).toEqual([
      '0 turn working',
      '100 ooh how was it?',
      '1600 Tell me. All of it.',
      '1600 now',
      '1600 turn completed',
    ]);
  });

  it('timed sends other replies as they are written, and a lone opener ends its turn', async () => {
    expect(await play({ answer: 'It is June.\n\nYes.' }, [0, message('hi')])).toContain('100 Yes.');
    expect(await play({ answer: 'wow\n\n' }, [0, message('hi')])).toContain('100 turn completed');
  });

  it('none waits for nothing', async () => {
    expect(await play({ answer }, [0, message('hi', 'none')])).toContain('100 now');
  });

  it('single sends one bubble and no reaction or filler', async () => {
    expect(await play({ answer, thinkMs: 9000 }, [0, message('book a table', 'single')])).toEqual([
      '0 turn working',
      `9000 ${answer}`,
      '9000 turn completed',
    ]);
  });

  it('delivered sends a sentence for each confirmation, or for each time-out', async () => {
    const confirm: InboundEvent = { type: 'delivered', bubbleId: 'b_1' };
    expect(
      await play({ answer: 'One. Two. Three.' }, [0, message('hi', 'delivered')], [700, confirm]),
    ).toEqual(['0 turn working', '100 One.', '700 Two.', '60700 Three.', '120700 turn completed']);
  });
});

describe('time-outs', () => {
  it('fills a long silence once', async () => {
    expect(
      await play({ thinkMs: 10_000 }, [0, message('the blue one')], [4000, message('or the red')]),
    ).toEqual(['0 turn working', '3000 (reflex)', '14000 fine', '14000 turn completed']);
  });

  it('does not count a pause as working time', async () => {
    const script = { thinkMs: HOUR_MS, env: { TURN_TIMEOUT_MS: '1000' } };
    const timeline = await play(
      script,
      [0, message('hi')],
      [400, { type: 'pause' }],
      [50_000, { type: 'resume' }],
    );
    expect(timeline.slice(-2)).toEqual(['50600 (notice)', '50600 turn failed']);
  });

  it('gives a message that comes while a turn is failing a turn of its own', async () => {
    const skills = [new PuppetSkill('a.b', { slow: true, ignoresAbort: true })];
    const script = { skills, calls: [{ toolId: 'a.b' }], env: { TURN_TIMEOUT_MS: '1000' } };
    expect((await play(script, [0, message('hi')], [1500, message('hello')])).slice(-4)).toEqual([
      '2000 turn failed',
      '2000 turn working',
      '2100 fine',
      '2100 turn completed',
    ]);
  });

  it.each([
    ['read', ['30100 skill failed']],
    ['write', ['30100 skill unknown', '30100 (notice)']],
  ] as const)('ends a slow %s at SKILL_TIMEOUT_MS', async (effect, expected) => {
    const skills = [new PuppetSkill('a.b', { slow: true, effect })];
    const timeline = await play({ skills, calls: [{ toolId: 'a.b' }] }, [0, message('hi')]);
    expect(timeline.slice(1, -2)).toEqual(expected);
  });

  it('lets an approval last only a minute more once someone else waits', async () => {
    const script = { skills: [new PuppetSkill('a.b', { policy: 'confirm' })], calls: [{ toolId: 'a.b' }] };
    expect(
      await play(script, [0, message('hi', 'none', 'Ana')], [200_000, message('hi', 'none', 'Bo')]),
    ).toContain('260000 approval expired');
  });
});
