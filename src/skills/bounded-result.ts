import { cutJson } from '../llm/cut-json';
import { objectOf } from '../llm/json';
import { isRecord } from '../runtime/shape';
import { shorten } from '../runtime/shorten';
import type { SkillResult } from './skill';

/** Enough for `reminders.read_items` on a full list. */
export const MAX_SUMMARY_CHARS = 40_000;
export const MAX_DETAILS_CHARS = 40_000;

/**
 * A copy of what a skill returned that is safe to store and to send: plain JSON of bounded size and depth.
 * @throws if it has no valid status. Any other invalid field is replaced, and the status is kept.
 */
export function boundedResult(skillId: string, returned: unknown): SkillResult {
  const { status, summary, details } = objectOf(returned);
  if (status !== 'success' && status !== 'failed' && status !== 'unknown')
    throw new Error('its result has no status of success, failed or unknown');
  return {
    status,
    summary:
      typeof summary === 'string'
        ? shorten(summary, MAX_SUMMARY_CHARS).toWellFormed()
        : `${skillId} gave the status ${status}, and no summary.`,
    ...(details !== undefined && details !== null && { details: boundedDetails(details) }),
  };
}

function boundedDetails(details: unknown): SkillResult['details'] {
  try {
    const cut = cutJson(details, MAX_DETAILS_CHARS);
    return isRecord(cut) ? cut : { data: cut };
  } catch {
    // A getter or a `toJSON` of the skill's own has thrown.
    return { data: '… (could not be read)' };
  }
}
