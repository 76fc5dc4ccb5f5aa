import { text } from '../skill-parts';

const MAX_ITEM_CHARS = 300;
const MAX_LIST_NAME_CHARS = 60;

export const ITEM = text(MAX_ITEM_CHARS, "One item, in the person's own words.");
export const LIST = text(
  MAX_LIST_NAME_CHARS,
  'The name of a list, such as "shopping", "to-do" or "reminders".',
);

export function oneLine(words: string): string {
  return words.replace(/\s+/g, ' ').trim();
}
