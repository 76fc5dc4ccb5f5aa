import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { SkillSettings } from '../../config/settings/skills';
import type { Profile } from '../agent/profile';
import { Profiles } from '../agent/profiles';
import { Log } from '../runtime/log';
import { matchesAny } from '../skills/patterns';
import type { Policy } from '../skills/skill';
import { type SkillInfo, SkillsRegistry } from '../skills/skills-registry';

const STRICTEST_FIRST = ['deny', 'review', 'confirm', 'allow'] as const;
const PATTERN_SETTINGS = [
  ['SKILLS_ALLOW', 'allow'],
  ['SKILLS_CONFIRM', 'confirm'],
  ['SKILLS_REVIEW', 'review'],
  ['SKILLS_DENY', 'deny'],
  ['SKILLS_HIDDEN', 'hidden'],
  ['SKILLS_READ_ONLY', 'readOnly'],
  ['GUEST_SKILLS', 'guest'],
] as const;
/** OpenAI refuses a request with more. */
const MAX_TOOLS_PER_REQUEST = 128;

export function isStricter(policy: Policy, than: Policy): boolean {
  return STRICTEST_FIRST.indexOf(policy) < STRICTEST_FIRST.indexOf(than);
}

interface ConversationTerms {
  readonly profile: Profile;
  readonly oneTurn: boolean;
  /** The speaker has a request that waits for a review. */
  readonly canWithdraw?: boolean;
}

/** Who may use which skill, and how. It comes from configuration alone: nothing said in a turn can widen it. */
@Injectable()
export class SkillPolicy implements OnApplicationBootstrap {
  constructor(
    private readonly settings: SkillSettings,
    private readonly profiles: Profiles,
    private readonly registry: SkillsRegistry,
    private readonly log: Log,
  ) {}

  /** The policy for an owner: the stricter of the deployment's and the profile's. */
  of(skill: SkillInfo, profile = this.profiles.base): Policy {
    if (profile.settings.skills === this.settings) return policyUnder(this.settings, skill);
    const policies = [this.settings, profile.settings.skills].map((settings) => policyUnder(settings, skill));
    return STRICTEST_FIRST.find((policy) => policies.includes(policy)) ?? 'deny';
  }

  for(speaker: string, skill: SkillInfo, { profile, oneTurn }: ConversationTerms): Policy {
    if (oneTurn && skill.needsLastingConversation) return 'deny';
    const admits = (settings: SkillSettings): boolean =>
      !settings.owners || settings.owners.includes(speaker) || openToGuests(settings, skill);
    return admits(this.settings) && admits(profile.settings.skills) ? this.of(skill, profile) : 'deny';
  }

  /** Whether the speaker is in the deployment's `OWNERS` and the profile's. An unset list includes everyone. */
  owns(speaker: string, profile: Profile): boolean {
    return [this.settings, profile.settings.skills].every(({ owners }) => owners?.includes(speaker) ?? true);
  }

  /** Whether the speaker may use the shared lists. One who has had a browser token must be named in `OWNERS`. */
  trusts(speaker: string, profile: Profile, hasHadToken: boolean): boolean {
    const named = (this.settings.owners ?? profile.settings.skills.owners) !== undefined;
    return this.owns(speaker, profile) && (named || !hasHadToken);
  }

  openToGuests(skill: SkillInfo): boolean {
    return openToGuests(this.settings, skill);
  }

  offeredTo(speaker: string, terms: ConversationTerms): SkillInfo[] {
    return this.registry
      .list(terms.canWithdraw)
      .filter((skill) => this.for(speaker, skill, terms) !== 'deny');
  }

  onApplicationBootstrap(): void {
    for (const profile of this.profiles.all) this.warnOfUnmatchedPatterns(profile);
    const offered = this.registry.list().filter((skill) => this.of(skill) !== 'deny').length;
    if (offered > MAX_TOOLS_PER_REQUEST) {
      const counts = { offered, limit: MAX_TOOLS_PER_REQUEST };
      this.log.warn(counts, 'More skills are offered than some models take: trim them with SKILLS_DENY');
    }
  }

  /** A mistyped pattern in `SKILLS_DENY` would otherwise deny nothing, silently. */
  private warnOfUnmatchedPatterns({ name: profile, settings }: Profile): void {
    const skills = this.registry.list().filter(({ source }) => source !== 'internal');
    for (const [setting, property] of PATTERN_SETTINGS) {
      const list = settings.skills[property] ?? [];
      if (profile !== undefined && list === this.settings[property]) continue;
      for (const pattern of list.filter((one) => !skills.some(({ id }) => matchesAny([one], id)))) {
        this.log.warn({ setting, pattern, profile }, 'This pattern matches no skill');
      }
    }
  }
}

function policyUnder(settings: SkillSettings, skill: SkillInfo): Policy {
  if (skill.source === 'internal') return 'allow';
  return STRICTEST_FIRST.find((policy) => matchesAny(settings[policy], skill.id)) ?? skill.defaultPolicy;
}

function openToGuests({ guest }: SkillSettings, { id, source }: SkillInfo): boolean {
  return source === 'internal' || (guest ? matchesAny(guest, id) : source === 'built_in');
}
