import { parametersOf } from './built-in/skill-parts';
import { ASK_SKILL_ID, type Skill } from './skill';

/** The planner writes no reply, so this is how it gets a question to the person. */
export const askSkill: Skill<{ question: string }> = {
  id: ASK_SKILL_ID,
  description: 'Ask the person for a missing detail that another tool needs.',
  parameters: parametersOf({ question: { type: 'string', minLength: 1, maxLength: 500 } }, ['question']),
  effect: 'read',
  defaultPolicy: 'allow',
  describe: ({ question }) => `ask ${JSON.stringify(question)}`,
  run: ({ question }) => Promise.resolve({ status: 'success', summary: question }),
};
