import { EventEmitter, once } from 'node:events';
import type { Policy, Skill, SkillArguments, SkillContext, SkillResult } from '../../src/skills/skill';

export interface PuppetOptions {
  readonly effect?: Skill['effect'];
  readonly policy?: Policy;
  /** Each run lasts until the test finishes it. */
  readonly slow?: boolean;
  readonly ignoresAbort?: boolean;
}

export interface Run {
  readonly args: SkillArguments;
  readonly context: SkillContext;
  finish(result?: SkillResult): void;
}

/** A skill that takes any arguments, records its runs, and lets the test decide when they end. */
export class PuppetSkill implements Skill {
  readonly description = 'A skill for tests.';
  readonly parameters = { type: 'object' };
  readonly effect;
  readonly defaultPolicy;
  readonly runs: Run[] = [];
  private readonly starts = new EventEmitter();

  constructor(
    readonly id: string,
    private readonly options: PuppetOptions = {},
  ) {
    this.effect = options.effect ?? 'write';
    this.defaultPolicy = options.policy ?? 'allow';
  }

  run(args: SkillArguments, context: SkillContext) {
    return new Promise<SkillResult>((resolve, reject) => {
      const success: SkillResult = { status: 'success', summary: `Ran ${this.id} ${JSON.stringify(args)}.` };
      this.runs.push({ args, context, finish: (result = success) => resolve(result) });
      this.starts.emit('run');
      if (!this.options.slow) resolve(success);
      if (!this.options.ignoresAbort)
        context.signal.addEventListener('abort', () => reject(new Error('aborted')));
    });
  }

  async started(index = 0) {
    while (!this.runs[index]) await once(this.starts, 'run');
    return this.runs[index];
  }
}
