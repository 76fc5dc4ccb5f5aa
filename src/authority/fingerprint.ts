import { createHash } from 'node:crypto';
import type { SkillRequest } from '../skills/skill';

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** The same for identical calls, whatever the order of their arguments. */
export function fingerprint({ skillId, arguments: args }: SkillRequest): string {
  return sha256(JSON.stringify([skillId, args], sortKeys));
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
