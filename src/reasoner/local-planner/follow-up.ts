import type { SkillRequest } from '../../skills/skill';
import { call } from './local-call';
import { pattern, trimMarks } from './phrasing';
import { placeIn } from './place-phrase';
import { timePhrases, withoutPhrases } from './time-phrases';

const MAX_FOLLOW_UP_CHARS = 120;
const FOLLOWED = ['weather.forecast', 'clock.now'];
const CORRECTION = /^\W*(?:no|nope|actually|sorry|oops|wait|i meant?|make (?:it|that))\b|\binstead\b/i;
const ADDITION = /^\W*(?:\w+, )?(?:and|plus|(?:what|how) about)\b|\b(?:also|too|as well)\b/i;
const NAMES_PLACE = /\b(?:in|make (?:it|that)|i meant|change (?:it|that) to|instead)\b/i;
const CUES = pattern`^(?:(?:no|nope|actually|sorry|oops|oh|wait|and|also|plus|i meant?|make (?:it|that)|
  change (?:it|that) to|(?:what|how) about|in|for)[ ,]+)+|(?:[ ,]+(?:instead|too|as well|please))+$`;

/** It may take back something that was asked for before. */
export function mayCorrect(text: string): boolean {
  return CORRECTION.test(text);
}

/** It asks for one more, besides what was asked for before. */
export function adds(text: string): boolean {
  return ADDITION.test(text) || /\b(?:another|second|other)\b/i.test(text);
}

/** It takes the place of the message before it, where "and Paris" adds to it. */
export function replaces(text: string): boolean {
  return mayCorrect(text) && !ADDITION.test(text);
}

/**
 * The forecast or the time before, for another place or day: "actually, make it Paris", or "and tomorrow?".
 * @param asked the skill has just asked which place, so a bare name will do.
 */
export function followUp(before: SkillRequest | undefined, text: string, asked: boolean): SkillRequest[] {
  if (!before || !FOLLOWED.includes(before.skillId) || text.length > MAX_FOLLOW_UP_CHARS) return [];
  if (!asked && !mayCorrect(text) && !ADDITION.test(text)) return [];
  const change = trimMarks(text).replace(new RegExp(CUES, 'gi'), '');
  const days = timePhrases(change).filter(({ hasDay }) => hasDay);
  const location = withoutPhrases(change, days).replace(/^(?:in|for) /i, '');
  if (location === '' ? days.length === 0 : placeIn(`in ${location}`) !== location) return [];
  // "no way" and "what about dinner?" name no place.
  const named = asked || NAMES_PLACE.test(text) || /^(?:\p{Lu}\S*(?: (?:of|on|upon))? ?)*$/u.test(location);
  if (!named) return [];
  const changed = call(before.skillId, { location, when: days[0]?.words });
  return [{ ...changed, arguments: { ...before.arguments, ...changed.arguments } }];
}
