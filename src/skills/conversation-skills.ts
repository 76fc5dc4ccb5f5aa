import { parametersOf, text } from './built-in/skill-parts';
import type { OwnSkill } from './own-skill';
import { ASK_SKILL_ID, HAND_OVER_SKILL_ID, WITHDRAW_SKILL_ID } from './skill';

// These act on the conversation itself, which `Turn` does once such a call has succeeded.

/** The planner writes no reply, so this is how it gets a question to the person. */
export const askSkill: OwnSkill<{ question: string }> = {
  id: ASK_SKILL_ID,
  description: 'Ask the person for a missing detail that another tool needs.',
  parameters: parametersOf({ question: { type: 'string', minLength: 1, maxLength: 500 } }, ['question']),
  effect: 'read',
  defaultPolicy: 'allow',
  describe: ({ question }, _language, sentences) =>
    sentences.say('action_ask', { question: JSON.stringify(question) }),
  run: ({ question }) => Promise.resolve({ status: 'success', summary: question }),
};

export const withdrawSkill: OwnSkill<{ request: string }> = {
  id: WITHDRAW_SKILL_ID,
  description:
    'Take back a request that waits for approval, if the person no longer wants it or corrects it.',
  parameters: parametersOf({ request: text(40, 'Its id, from the notes.') }, ['request']),
  effect: 'write',
  defaultPolicy: 'allow',
  describe: (_args, _language, sentences) => sentences.say('action_withdraw'),
  run: (_args, _context, sentences) =>
    Promise.resolve({ status: 'success', summary: sentences.say('request_withdrawn') }),
};

export const handOverSkill: OwnSkill = {
  id: HAND_OVER_SKILL_ID,
  description: 'Pass the conversation to a member of staff, if the person asks for one or no tool can help.',
  parameters: parametersOf({}),
  effect: 'write',
  defaultPolicy: 'allow',
  needsLastingConversation: true,
  describe: (_args, _language, sentences) => sentences.say('action_hand_over'),
  run: (_args, _context, sentences) =>
    Promise.resolve({ status: 'success', summary: sentences.say('handed_over') }),
};
