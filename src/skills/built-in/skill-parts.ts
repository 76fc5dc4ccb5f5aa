import type { SkillDefinition, SkillResult } from '../skill';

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
