import { parametersOf, text } from './built-in/skill-parts';
import { ASK_SKILL_ID, HAND_OVER_SKILL_ID, type Skill, WITHDRAW_SKILL_ID } from './skill';

// These act on the conversation itself, which `Turn` does once such a call has succeeded.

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

export const withdrawSkill: Skill<{ request: string }> = {
  id: WITHDRAW_SKILL_ID,
  description:
    'Take back a request that waits for approval, if the person no longer wants it or corrects it.',
  parameters: parametersOf({ request: text(40, 'Its id, from the notes.') }, ['request']),
  effect: 'write',
  defaultPolicy: 'allow',
  describe: () => 'withdraw the earlier request',
  run: () => Promise.resolve({ status: 'success', summary: 'The earlier request is withdrawn.' }),
};

export const handOverSkill: Skill = {
  id: HAND_OVER_SKILL_ID,
  description: 'Pass the conversation to a member of staff, if the person asks for one or no tool can help.',
  parameters: parametersOf({}),
  effect: 'write',
  defaultPolicy: 'allow',
  needsLastingConversation: true,
  describe: () => 'pass you to a member of staff',
  run: () => Promise.resolve({ status: 'success', summary: "I'm passing you to a member of staff." }),
};
