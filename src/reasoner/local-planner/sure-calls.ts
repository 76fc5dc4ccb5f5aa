import { RECALL } from '../../skills/built-in/memory/memory-skills';
import type { SkillRequest } from '../../skills/skill';
import { anyOf, pattern } from './phrasing';
import { planLocally } from './plan-locally';

export const BUILT_IN_READS: readonly string[] = ['weather.forecast', 'clock.now', 'reminders.read_items'];

/** Beside these, what looks like a read is often a change. "Did I add figs?" is still a read. */
const MAY_BE_A_CHANGE = pattern`\bif (?:not|so)\b|(?<!\b(?:i|we|you|to) )\b${anyOf(`
  add, put, putting, remove, delete, erase, eliminate, create, enter, order, throw, make sure, check off,
  turn on, an? new`)}\b`;

/** The local planner's calls, where they are certain enough to predict what a model would plan. */
export function sureCalls(text: string, agentName?: string): SkillRequest[] {
  // A model has the memories in its prompt already.
  const calls = planLocally(text, { agentName }).filter(({ skillId }) => skillId !== RECALL);
  const onlyReads = calls.every(({ skillId }) => BUILT_IN_READS.includes(skillId));
  return onlyReads && MAY_BE_A_CHANGE.test(text) ? [] : calls;
}
