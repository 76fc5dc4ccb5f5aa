import { Injectable } from '@nestjs/common';
import type { Sentences } from '../../config/sentences';
import { SkillSettings } from '../../config/settings/skills';
import { type ArgumentChecker, type CheckedArguments, argumentChecker } from './arguments';
import { BuiltInSkills } from './built-in/built-in-skills';
import { askSkill, handOverSkill, withdrawSkill } from './conversation-skills';
import { inBrief, safeToShow, spellOut } from './describe-call';
import type { OwnSkill } from './own-skill';
import { matchesAny } from './patterns';
import type { SkillContext, SkillDefinition, SkillRequest, SkillResult } from './skill';

/** All that anyone but Authority gets to see of a skill: there is no `run` here. */
export interface SkillInfo extends SkillDefinition {
  readonly source: 'internal' | 'built_in' | 'code' | 'mcp';
  readonly includesInResponseAgent: boolean;
  /** One of the built-in memory skills. Its calls are left out of later turns' prompts. */
  readonly keepsMemories?: boolean;
}

export type SkillRunner = (
  request: SkillRequest,
  context: SkillContext,
  sentences: Sentences,
) => Promise<SkillResult>;

interface Entry {
  readonly skill: OwnSkill;
  readonly info: SkillInfo;
  readonly check: ArgumentChecker;
}

@Injectable()
export class SkillsRegistry {
  readonly #entries = new Map<string, Entry>();
  #runnerClaimed = false;

  constructor(
    private readonly settings: SkillSettings,
    builtIn: BuiltInSkills,
  ) {
    for (const skill of builtIn.all) this.register(skill, 'built_in');
    if (settings.handover) this.register(handOverSkill, 'built_in');
    this.register(askSkill, 'internal');
    this.register(withdrawSkill, 'internal');
  }

  /** @throws if the id is taken, or the schema cannot be compiled. */
  register(skill: OwnSkill & Pick<SkillInfo, 'keepsMemories'>, source: SkillInfo['source']): void {
    const { id, description, parameters, effect, defaultPolicy, needsLastingConversation } = skill;
    const check = argumentChecker(parameters);
    if (this.get(id)?.keepsMemories) this.unregisterMemorySkills();
    if (this.#entries.has(id)) throw new Error(`There is already a skill called ${id}`);
    const hidden = skill.includesInResponseAgent === false || matchesAny(this.settings.hidden, id);
    const includesInResponseAgent = source === 'internal' || !hidden;
    const info = {
      id,
      description,
      parameters,
      effect,
      defaultPolicy,
      source,
      includesInResponseAgent,
      needsLastingConversation,
      keepsMemories: skill.keepsMemories,
    };
    this.#entries.set(id, { skill, info, check });
  }

  unregister(id: string): void {
    this.#entries.delete(id);
  }

  /** @param canWithdraw includes the skill that withdraws a request, for a speaker who has one under review. */
  list(canWithdraw = false): SkillInfo[] {
    return [...this.#entries.values()].flatMap(({ info }) =>
      canWithdraw || info.id !== withdrawSkill.id ? info : [],
    );
  }

  get(id: string): SkillInfo | undefined {
    return this.#entries.get(id)?.info;
  }

  /** Also answers for a skill that has been unregistered since it ran. */
  includesInResponseAgent(id: string): boolean {
    return this.get(id)?.includesInResponseAgent ?? !matchesAny(this.settings.hidden, id);
  }

  check(id: string, json: string): CheckedArguments {
    return this.#entries.get(id)?.check(json) ?? { valid: false, problem: 'there is no such skill' };
  }

  /** The arguments, as JSON, with which the skill expects this message to call it. A faulty `predict` expects nothing. */
  predict(id: string, text: string): string | undefined {
    try {
      const args: unknown = this.#entries.get(id)?.skill.predict?.(text);
      if (!(args instanceof Promise)) return args ? JSON.stringify(args) : undefined;
      args.catch(() => undefined);
    } catch {
      // The planner will find the call, if there is one.
    }
    return undefined;
  }

  /** The call in plain words, made by code from its real arguments, unless its reader may not see those. */
  describe(request: SkillRequest, sentences: Sentences): string {
    const { skillId, discreet, reviewed } = request;
    if (discreet && reviewed) return safeToShow(inBrief(request, sentences), sentences);
    if (discreet && !this.includesInResponseAgent(skillId))
      return sentences.say('action_run', { skill: skillId });
    const own =
      this.#entries.get(skillId)?.skill.describe?.(request.arguments, sentences.language, sentences) ?? '';
    return safeToShow(own || (reviewed ? inBrief : spellOut)(request, sentences), sentences);
  }

  /** The result with only those `details` that the models may see. */
  forModels(skillId: string, result: SkillResult): SkillResult {
    const keys = this.#entries.get(skillId)?.skill.detailsForModels;
    if (!keys) return result;
    const { details = {}, ...rest } = result;
    const shown = Object.entries(details).filter(([key]) => keys.includes(key));
    return shown.length > 0 ? { ...rest, details: Object.fromEntries(shown) } : rest;
  }

  /** A deployment's skill that takes the id of one built-in memory skill replaces all of them. */
  private unregisterMemorySkills(): void {
    for (const { id, keepsMemories } of this.list()) if (keepsMemories) this.unregister(id);
  }

  /** The only way to a skill's code. Authority takes it at start, and nobody can take it again. */
  claimRunner(): SkillRunner {
    if (this.#runnerClaimed) throw new Error('Skills run only through Authority');
    this.#runnerClaimed = true;
    return async ({ skillId, arguments: args }, context, sentences) => {
      const skill = this.#entries.get(skillId)?.skill;
      if (!skill)
        return { status: 'failed', summary: sentences.say('skill_unavailable', { skill: skillId }) };
      return skill.run(args, context, sentences);
    };
  }
}
