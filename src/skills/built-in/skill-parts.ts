import type { Sentences } from '../../../config/sentences';
import type { SkillDefinition, SkillResult } from '../skill';

export const MAX_CHOICES_OFFERED = 5;

type Schema = SkillDefinition['parameters'];

export function text(maxLength: number, description?: string): Schema {
  return { type: 'string', minLength: 1, maxLength, ...(description && { description }) };
}

export function parametersOf(properties: Record<string, Schema>, required: readonly string[] = []): Schema {
  return { type: 'object', properties, required, additionalProperties: false };
}

export function failed(summary: string): SkillResult {
  return { status: 'failed', summary };
}

export function oneLine(words: string): string {
  return words.replace(/\s+/g, ' ').trim();
}

/** The choices in a "Which one?" question, such as `"oat milk" or "milk chocolate"`. */
export function offerChoices(choices: readonly string[], sentences: Sentences): string {
  const more = choices.length > MAX_CHOICES_OFFERED ? [sentences.say('another')] : [];
  return sentences.either([...choices.slice(0, MAX_CHOICES_OFFERED), ...more]);
}
