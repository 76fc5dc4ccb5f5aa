import type { ChatModel, ChatRequest, ChatResult } from '../../src/llm/chat-model';
import { type Clock, sleep } from '../../src/runtime/clock';
import type { Random } from '../support/random';

export const SKILL_IDS = [
  'sim.read',
  'sim.write',
  'sim.write',
  'sim.confirm',
  'sim.review',
  'sim.owner',
  'sim.deny',
];

export interface Answer {
  /** What the model was shown of the person's messages, and of its own bubbles. */
  readonly shown: { user: string; assistant: string };
  readonly bubbles: number;
  finished: boolean;
}

/** Slow, stalling, failing and forgetful. Bubble `k` of answer `n` reads "Say n k". */
export class ErraticModel implements ChatModel {
  readonly configured = true;
  readonly answers: Answer[] = [];
  private calls = 0;

  constructor(
    private readonly clock: Clock,
    private readonly random: Random,
  ) {}

  async complete(request: ChatRequest, signal: AbortSignal): Promise<ChatResult> {
    const { random } = this;
    await sleep(this.clock, random.chance(0.02) ? 60_000 : random.duration(1500), signal);
    if (signal.aborted) return { kind: 'aborted' };
    if (random.chance(0.04))
      return { kind: 'failed', reason: random.pick(['unreachable', 'broken']), cause: 'fault' };
    return request.purpose === 'plan' ? this.plan(request) : this.answer(request, signal);
  }

  /** Its arguments come from a small set, so that a new plan often asks again for what an old one did. */
  private plan({ messages }: ChatRequest): ChatResult {
    const { random } = this;
    const count = random.chance(messages.at(-1)?.role === 'calls' ? 0.3 : 0.8) ? 1 + random.below(3) : 0;
    const calls = Array.from({ length: count }, () => ({
      id: `call_${++this.calls}`,
      toolId: random.pick(SKILL_IDS),
      arguments: random.chance(0.05) ? '{"n":' : JSON.stringify({ n: random.below(3) }),
    }));
    return { kind: 'completed', text: '', calls };
  }

  private async answer({ messages, onText }: ChatRequest, signal: AbortSignal): Promise<ChatResult> {
    const { random } = this;
    const textOf = (role: string) =>
      messages.map((m) => (m.role === role && 'text' in m ? m.text : '')).join('\n');
    const answer = {
      shown: { user: textOf('user'), assistant: textOf('assistant') },
      bubbles: 1 + random.below(4),
      finished: false,
    };
    const number = this.answers.push(answer) - 1;
    for (let bubble = 1; bubble <= answer.bubbles; bubble++) {
      onText?.(`Say ${number} ${bubble}${random.pick(['.', '.', '?', ', wow.'])}\n\n`);
      await sleep(this.clock, random.duration(600), signal);
      if (signal.aborted) return { kind: 'aborted' };
      if (random.chance(0.02)) return { kind: 'failed', reason: 'broken', cause: 'fault' };
    }
    answer.finished = true;
    return { kind: 'completed', text: 'written', calls: [] };
  }
}
