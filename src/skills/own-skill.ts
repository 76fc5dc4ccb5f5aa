import type { Sentences } from '../../config/sentences';
import type { Skill, SkillArguments, SkillContext, SkillResult } from './skill';

/** A skill as the registry calls it. Built-in skills also get `sentences`, the texts in the person's language. */
export interface OwnSkill<Arguments = SkillArguments> extends Omit<Skill<Arguments>, 'describe' | 'run'> {
  describe?(args: Arguments, language: string, sentences: Sentences): string;
  run(args: Arguments, context: SkillContext, sentences: Sentences): Promise<SkillResult>;
}
