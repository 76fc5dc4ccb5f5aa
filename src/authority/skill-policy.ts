import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { SkillSettings } from '../../config/settings/skills';
import { Log } from '../runtime/log';
import { matchesAny } from '../skills/patterns';
import type { Policy } from '../skills/skill';
import { type SkillInfo, SkillsRegistry } from '../skills/skills-registry';

const STRICTEST_FIRST = ['deny', 'review', 'confirm', 'allow'] as const;
/** OpenAI refuses a request with more. */
const MAX_TOOLS_PER_REQUEST = 128;

/** Who may use which skill, and how. It comes from configuration alone: nothing said in a turn can widen it. */
@Injectable()
export class SkillPolicy implements OnApplicationBootstrap {
  constructor(
    private readonly settings: SkillSettings,
    private readonly registry: SkillsRegistry,
    private readonly log: Log,
  ) {}

  /** The policy for an owner. */
  of(skill: SkillInfo): Policy {
    if (skill.source === 'internal') return 'allow';
    return (
      STRICTEST_FIRST.find((policy) => matchesAny(this.settings[policy], skill.id)) ?? skill.defaultPolicy
    );
  }

  for(speaker: string, skill: SkillInfo): Policy {
    const { owners } = this.settings;
    return !owners || owners.includes(speaker) || this.openToGuests(skill) ? this.of(skill) : 'deny';
  }

  openToGuests({ id, source }: SkillInfo): boolean {
    const { guest } = this.settings;
    return source === 'internal' || (guest ? matchesAny(guest, id) : source === 'built_in');
  }

  offeredTo(speaker: string): SkillInfo[] {
    return this.registry.list().filter((skill) => this.for(speaker, skill) !== 'deny');
  }

  /** A mistyped pattern in `SKILLS_DENY` would otherwise deny nothing, silently. */
  onApplicationBootstrap(): void {
    const { allow, confirm, review, deny, hidden, readOnly, guest } = this.settings;
    const skills = this.registry.list().filter(({ source }) => source !== 'internal');
    const patterns = {
      SKILLS_ALLOW: allow,
      SKILLS_CONFIRM: confirm,
      SKILLS_REVIEW: review,
      SKILLS_DENY: deny,
      SKILLS_HIDDEN: hidden,
      SKILLS_READ_ONLY: readOnly,
      GUEST_SKILLS: guest,
    };
    for (const [setting, list = []] of Object.entries(patterns)) {
      for (const pattern of list.filter((one) => !skills.some(({ id }) => matchesAny([one], id)))) {
        this.log.warn({ setting, pattern }, 'This pattern matches no skill');
      }
    }
    const offered = this.registry.list().filter((skill) => this.of(skill) !== 'deny').length;
    if (offered > MAX_TOOLS_PER_REQUEST) {
      const counts = { offered, limit: MAX_TOOLS_PER_REQUEST };
      this.log.warn(counts, 'More skills are offered than some models take: trim them with SKILLS_DENY');
    }
  }
}
