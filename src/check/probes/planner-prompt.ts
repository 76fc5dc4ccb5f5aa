import type { INestApplicationContext } from '@nestjs/common';
import { PLANNER_PROMPT } from '../../../config/prompts';
import type { Profile } from '../../agent/profile';
import { SkillPolicy } from '../../authority/skill-policy';
import type { ChatMessage, ToolSpec } from '../../llm/chat-model';
import { systemMessage } from '../../skills/response-agent/briefing';
import { SkillsRegistry } from '../../skills/skills-registry';

/** The part of a planner's request that is the same in every turn. */
export interface PlannerPrompt {
  readonly system: ChatMessage;
  readonly tools: readonly ToolSpec[];
}

/** The prompt for an owner, who is offered the most tools, so that it is the largest. */
export function plannerPrompt(sandbox: INestApplicationContext, profile: Profile): PlannerPrompt {
  const policy = sandbox.get(SkillPolicy);
  return {
    system: systemMessage([PLANNER_PROMPT], profile.settings.agent),
    tools: sandbox
      .get(SkillsRegistry)
      .list()
      .filter((skill) => policy.of(skill, profile) !== 'deny'),
  };
}
