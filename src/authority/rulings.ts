import { Injectable } from '@nestjs/common';
import type { Policy, SkillRequest } from '../skills/skill';
import { SkillsRegistry } from '../skills/skills-registry';
import type { Capability } from './capability';
import { fingerprint } from './fingerprint';
import type { GatedCall } from './grants';
import { PolicyRules } from './policy-rules';
import { SkillPolicy, isStricter } from './skill-policy';
import { ValuesCheck } from './values-check';

/** The policy that one call is under, and why. */
export interface Ruling {
  readonly policy: Policy;
  /** The name of the rule that asks for that policy, or `VALUES_CHECK`. */
  readonly rule?: string;
  /** An identical write was started earlier, and nobody knows how it ended. */
  readonly inDoubt: boolean;
  /** It is allowed only if `ValuesCheck` finds nothing against it, which has not been asked yet. */
  readonly unchecked?: boolean;
}

/** Finds a call's strictest policy, from the settings, the rules, an earlier write in doubt and the values check. */
@Injectable()
export class Rulings {
  constructor(
    private readonly registry: SkillsRegistry,
    private readonly policy: SkillPolicy,
    private readonly rules: PolicyRules,
    private readonly values: ValuesCheck,
  ) {}

  on(capability: Capability, call: SkillRequest & Pick<GatedCall, 'values'>): Ruling {
    const skill = this.registry.get(call.skillId);
    if (!skill) return { policy: 'deny', inDoubt: false };
    const profile = capability.profile();
    const writes = skill.effect === 'write';
    const inDoubt = writes && capability.inDoubt(fingerprint(call));
    const policy = this.policy.for(capability.speaker, skill, { profile, oneTurn: capability.oneTurn });
    const rule = this.rules.strictest(capability, skill, call.arguments);
    if (rule && !isStricter(policy, rule.policy)) return { policy: rule.policy, rule: rule.name, inDoubt };
    if (policy !== 'allow') return { policy, inDoubt };
    if (inDoubt) return { policy: 'confirm', inDoubt };
    if (call.values && call.values.verdict !== 'clear')
      return { policy: 'confirm', rule: 'VALUES_CHECK', inDoubt };
    const checked = writes && skill.source !== 'internal' && this.values.valuesOf(profile).length > 0;
    return { policy, inDoubt, unchecked: checked && !call.values };
  }
}
