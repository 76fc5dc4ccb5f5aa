import type { ChatModel, ChatRequest, ChatResult } from '../../../src/llm/chat-model';
import { type Clock, sleep } from '../../../src/runtime/clock';
import type { Skill, SkillArguments } from '../../../src/skills/skill';
import type { Task } from './traces';
import { type Wish, answerTo, latest, summaryOf, wishesIn } from './wishes';

interface Span {
  readonly start: number;
  end: number;
  completed: boolean;
}

export interface PlanUnit extends Span {
  readonly kind: 'plan';
  /** What the person wants, as far as this call was told. */
  readonly heard: readonly Wish[];
  readonly calls: number;
}

export interface DraftUnit extends Span {
  readonly kind: 'draft';
  /** The plan that it was started beside. */
  readonly plan: PlanUnit | undefined;
  readonly text: string;
}

export interface SkillUnit extends Span {
  readonly kind: 'skill';
  /** The plan that asked for it. */
  readonly plan: PlanUnit | undefined;
  readonly wish: Wish;
  /** When a write took effect, if it did. */
  landedAt?: number;
}

export type Unit = PlanUnit | DraftUnit | SkillUnit;

const SKILL_IDS = { send: 'bench.send', 'look up': 'bench.look_up' };
const PARAMETERS = {
  type: 'object',
  properties: { job: { type: 'integer' }, name: { type: 'string' }, value: { type: 'integer' } },
  required: ['job', 'name', 'value'],
};

/**
 * The model and the skills that every design works with, and the record of what it had them do.
 * The model makes no mistakes, but knows only what is in its prompt.
 */
export class World {
  readonly model: ChatModel = { configured: true, complete: (...call) => this.complete(...call) };
  readonly skills = [this.skill('send'), this.skill('look up')];
  private readonly jobs: Map<number, { task: Task; units: Unit[] }>;

  constructor(
    readonly clock: Clock,
    tasks: readonly Task[],
  ) {
    this.jobs = new Map(tasks.map((task) => [task.number, { task, units: [] }]));
  }

  unitsOf({ number }: Task): readonly Unit[] {
    return this.jobs.get(number)!.units;
  }

  private async complete(
    { purpose, messages, onText }: ChatRequest,
    signal: AbortSignal,
  ): Promise<ChatResult> {
    const said = messages.flatMap((message) => (message.role === 'user' ? message.text : [])).join('\n');
    const { task, units } = this.jobs.get(Number(/job (\d+)/.exec(said)?.[1]))!;
    const heard = latest(wishesIn(said));
    const shown = messages.flatMap((one) =>
      one.role === 'calls' ? one.calls.map((c) => c.result) : one.text,
    );
    const open = heard.filter(
      (wish) => wish.verb !== 'mention' && !shown.some((text) => text.includes(summaryOf(wish))),
    );

    if (purpose === 'answer') {
      const text = answerTo(heard.filter((wish) => !open.includes(wish)));
      const draft: DraftUnit = { kind: 'draft', plan: lastPlan(units), text, ...this.begin() };
      if (!(await this.spend(units, draft, task.answerMs, signal))) return { kind: 'aborted' };
      onText?.(text);
      return { kind: 'completed', text, calls: [] };
    }

    const round = Math.min(...open.map(({ name }) => task.steps[name]!.round));
    const calls = open
      .filter(({ name }) => task.steps[name]!.round === round)
      .map(({ verb, name, value }) => ({
        id: `call_${units.length}_${name}`,
        toolId: verb === 'send' ? SKILL_IDS.send : SKILL_IDS['look up'],
        arguments: JSON.stringify({ job: task.number, name, value }),
      }));
    const plan: PlanUnit = { kind: 'plan', heard, calls: calls.length, ...this.begin() };
    const completed = await this.spend(units, plan, task.roundMs[round] ?? task.closingMs, signal);
    return completed ? { kind: 'completed', text: '', calls } : { kind: 'aborted' };
  }

  /** Both stop at once when aborted. A write takes effect halfway, so one that is cut off may have happened. */
  private skill(verb: keyof typeof SKILL_IDS): Skill {
    return {
      id: SKILL_IDS[verb],
      description: `Use it to ${verb} an item.`,
      parameters: PARAMETERS,
      effect: verb === 'send' ? 'write' : 'read',
      defaultPolicy: 'allow',
      run: async (args: SkillArguments, { signal }) => {
        const { job, name, value } = args as { job: number; name: string; value: number };
        const { task, units } = this.jobs.get(job)!;
        const { ms } = task.steps[name]!;
        const wish = { verb, name, value };
        const unit: SkillUnit = { kind: 'skill', plan: lastPlan(units), wish, ...this.begin() };
        const completed = await this.spend(units, unit, ms, signal);
        if (verb === 'send' && unit.end > unit.start + ms / 2) unit.landedAt = unit.start + ms / 2;
        if (!completed) throw new Error('Aborted');
        return { status: 'success', summary: summaryOf(wish) };
      },
    };
  }

  private begin(): Span {
    return { start: this.clock.now(), end: this.clock.now(), completed: false };
  }

  private async spend(units: Unit[], unit: Unit, ms: number, signal: AbortSignal) {
    units.push(unit);
    await sleep(this.clock, ms, signal);
    unit.end = this.clock.now();
    return (unit.completed = !signal.aborted);
  }
}

function lastPlan(units: readonly Unit[]) {
  return units.findLast((unit) => unit.kind === 'plan');
}
