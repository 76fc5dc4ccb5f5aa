import type { Sentences } from '../../config/sentences';
import { shorten } from '../runtime/shorten';
import type { SkillRequest } from './skill';

/** Shared among a call's arguments, so that a question about it fits one text message. */
const MAX_DESCRIPTION_CHARS = 3000;
/** Tried in order, until the whole fits. */
const MAX_STRING_CHARS = [MAX_DESCRIPTION_CHARS, 1000, 300, 100];
/** Characters that can hide or reorder text. Joiners and variation selectors stay: emoji and some scripts need them. */
const INVISIBLE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\u200b\u2060-\u2064\ufeff\u{e0000}-\u{e007f}]/gu;

/**
 * Every argument by name and value. Long strings are shortened first, at any depth, so that a long note cannot push
 * an amount out of sight. It says so wherever it has had to leave something out.
 */
export function spellOut({ skillId: skill, arguments: args }: SkillRequest, sentences: Sentences): string {
  if (Object.keys(args).length === 0) return sentences.say('action_run', { skill });
  const run = (spelt: string): string => sentences.say('action_run_with', { skill, arguments: spelt });
  let parts: string[] = [];
  for (const maxChars of MAX_STRING_CHARS) {
    parts = Object.entries(args).map(([name, value]) => spellArgument(name, value, maxChars, sentences));
    if (parts.join(', ').length <= MAX_DESCRIPTION_CHARS) return run(parts.join(', '));
  }
  const shortestFirst = parts.toSorted((a, b) => a.length - b.length).join(', ');
  return run(shorten(shortestFirst, MAX_DESCRIPTION_CHARS, sentences));
}

/** For a call that staff decide on. They see its arguments, and the person who asked needs only to recognise it. */
export function inBrief({ skillId }: SkillRequest, sentences: Sentences): string {
  const name = skillId.slice(skillId.lastIndexOf('.') + 1).replace(/(?<=\p{Ll})(?=\p{Lu})|[_-]+/gu, ' ');
  return sentences.say('action_in_brief', { name: name.trim().toLowerCase() });
}

function spellArgument(name: string, value: unknown, maxChars: number, sentences: Sentences): string {
  const json = JSON.stringify(value, (_key, inner: unknown) =>
    typeof inner === 'string' ? shorten(inner, maxChars, sentences) : inner,
  );
  return escapeInvisible(`${/^[\w-]+$/.test(name) ? name : JSON.stringify(name)} ${json}`);
}

/** Shows characters that could hide or reorder the text around them as escapes. */
export function safeToShow(description: string, sentences: Sentences): string {
  return shorten(escapeInvisible(description), MAX_DESCRIPTION_CHARS + 300, sentences);
}

function escapeInvisible(text: string): string {
  return text.replace(INVISIBLE, (character) => {
    const hex = (character.codePointAt(0) ?? 0).toString(16).padStart(4, '0');
    return hex.length > 4 ? `\\u{${hex}}` : `\\u${hex}`;
  });
}
