import type { Sentences } from '../../config/sentences';
import type { Skill, SkillArguments, SkillContext, SkillResult } from './skill';

/** A skill as the registry calls it. twospeed's own skills word what they say from the person's sentences. */
export interface OwnSkill<Arguments = SkillArguments> extends Omit<Skill<Arguments>, 'describe' | 'run'> {
  describe?(args: Arguments, language: string, sentences: Sentences): string;
  run(args: Arguments, context: SkillContext, sentences: Sentences): Promise<SkillResult>;
}
