import type { SkillRequest } from './skill';

/** Shared among a call's arguments, so that a question about it fits one text message. */
const MAX_DESCRIPTION_CHARS = 3000;

/** Every argument by name and value. It says so wherever it has had to leave something out. */
export function spellOut({ skillId, arguments: args }: SkillRequest): string {
  const parts = Object.entries(args).map(
    ([name, value]) => `${/^[\w-]+$/.test(name) ? name : JSON.stringify(name)} ${JSON.stringify(value)}`,
  );
  if (parts.length === 0) return `run ${skillId}`;
  const fits = parts.join(', ').length <= MAX_DESCRIPTION_CHARS;
  const share = Math.floor(MAX_DESCRIPTION_CHARS / 2 / parts.length);
  return `run ${skillId} with ${(fits ? parts : parts.map((part) => shorten(part, share))).join(', ')}`;
}

/** Shows characters that could hide or reorder the text around them as escapes. */
export function defang(description: string): string {
  const shown = description.replace(
    /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\u200b]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return shorten(shown, MAX_DESCRIPTION_CHARS + 200);
}

export function shorten(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  return `${text.slice(0, maxChars).toWellFormed()}… (${text.length - maxChars} more characters)`;
}
