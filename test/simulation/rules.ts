import type { Policy, SkillRequest } from '../../src/skills/skill';

export const STAFF = 'Sam';
export const QUIET_HOUR_AT = Date.UTC(2027, 1, 3, 11);

interface Circumstances extends SkillRequest {
  readonly speaker: string;
  /** A result of `sim.owner` has been logged. */
  readonly seen: boolean;
  readonly hour: number;
}

/** What the settings and policy-rules.json ask for, worked out without the product's code. */
export function strictestPolicy({ skillId, arguments: { n }, speaker, seen, hour }: Circumstances): Policy {
  const is = (name: string) => skillId === `sim.${name}`;
  if (is('deny') || (is('review') && n === 1 && hour === 11)) return 'deny';
  if (is('review') || (is('write') && n === 2) || (is('confirm') && n === 0 && speaker !== 'Ana'))
    return 'review';
  const writesAfterSeen = seen && !skillId.endsWith('read');
  return skillId.includes('confirm') || writesAfterSeen || (is('read') && n === 2 && hour === 11)
    ? 'confirm'
    : 'allow';
}
