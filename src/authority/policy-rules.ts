import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { DateTime } from 'luxon';
import { Settings } from '../../config/settings';
import { Clock } from '../runtime/clock';
import { Log } from '../runtime/log';
import { matchesAny } from '../skills/patterns';
import type { SkillArguments } from '../skills/skill';
import { type SkillInfo, SkillsRegistry } from '../skills/skills-registry';
import type { Capability } from './capability';
import type { Variables } from './condition';
import { type Rule, readRules } from './read-rules';
import { SkillPolicy, isStricter } from './skill-policy';

/** `POLICY_RULES`: conditions on a call and its conversation, which can only tighten its policy. */
@Injectable()
export class PolicyRules implements OnApplicationBootstrap {
  private readonly rules: readonly Rule[];
  private readonly warnedOf = new Set<Rule>();

  /** @throws StartError naming each bad rule. */
  constructor(
    private readonly settings: Settings,
    private readonly registry: SkillsRegistry,
    private readonly policy: SkillPolicy,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    const file = settings.skills.policyRules;
    this.rules = file === undefined ? [] : readRules(file);
  }

  /** The strictest rule that the call matches; of several as strict, the first. */
  strictest(capability: Capability, skill: SkillInfo, args: SkillArguments): Rule | undefined {
    let strictest: Rule | undefined;
    let variables: Variables | undefined;
    for (const rule of skill.source === 'internal' ? [] : this.rules) {
      if (!isStricter(rule.policy, strictest?.policy ?? 'allow') || !matchesAny([rule.skill], skill.id))
        continue;
      const matches = rule.when?.((variables ??= this.variables(capability, skill, args))) ?? true;
      if (typeof matches === 'object') this.warnOnce(rule, skill, matches.problem);
      if (matches !== false) strictest = rule;
    }
    return strictest;
  }

  onApplicationBootstrap(): void {
    const skills = this.registry.list().filter(({ source }) => source !== 'internal');
    for (const { name: rule, skill: pattern, policy } of this.rules) {
      if (policy === 'allow')
        this.log.warn({ rule }, 'A rule can only tighten policy, so this one does nothing');
      else if (!skills.some(({ id }) => matchesAny([pattern], id)))
        this.log.warn({ setting: 'POLICY_RULES', pattern }, 'This pattern matches no skill');
    }
  }

  private variables(capability: Capability, { id, effect }: SkillInfo, args: SkillArguments): Variables {
    const { speaker } = capability;
    const profile = capability.profile();
    const seen = capability.seen();
    return {
      args,
      skill: id,
      effect,
      speaker,
      owner: this.policy.owns(speaker, profile),
      profile: profile.name ?? '',
      // Not the conversation's zone, which a speaker can set.
      hour: BigInt(DateTime.fromMillis(this.clock.now(), { zone: this.settings.agent.timezone }).hour),
      ...(seen && { seen }),
    };
  }

  private warnOnce(rule: Rule, { id: skill }: SkillInfo, cause: string): void {
    if (this.warnedOf.has(rule)) return;
    this.warnedOf.add(rule);
    // The cause can quote an argument, which is a person's text, so it is logged only at debug level.
    this.log.debug({ rule: rule.name, cause }, 'Why a rule could not be evaluated');
    this.log.warn({ rule: rule.name, skill }, 'A rule could not be evaluated, and so counts as matching');
  }
}
