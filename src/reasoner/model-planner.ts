import { Injectable } from '@nestjs/common';
import { PLANNER_PROMPT } from '../../config/prompts';
import { AgentSettings } from '../../config/settings/agent';
import { SkillPolicy } from '../authority/skill-policy';
import { ChatModel, type ChatResult } from '../llm/chat-model';
import { briefing } from '../skills/response-agent/briefing';
import type { Brief } from './deliberation';
import { dialogue } from './dialogue';

@Injectable()
export class ModelPlanner {
  constructor(
    private readonly model: ChatModel,
    private readonly policy: SkillPolicy,
    private readonly agent: AgentSettings,
  ) {}

  get available(): boolean {
    return this.model.configured;
  }

  /** Only the result's calls matter. Its text goes to nobody. */
  plan(brief: Brief, signal: AbortSignal): Promise<ChatResult> {
    const system = [PLANNER_PROMPT, ...briefing(this.agent, brief.situation)].join('\n\n');
    return this.model.complete(
      {
        purpose: 'plan',
        messages: [{ role: 'system', text: system }, ...dialogue(brief, 'planner')],
        tools: this.policy.offeredTo(brief.speaker),
      },
      signal,
    );
  }
}
