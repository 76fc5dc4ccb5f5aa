import { Injectable } from '@nestjs/common';
import { PLANNER_PROMPT } from '../../config/prompts';
import { AgentSettings } from '../../config/settings/agent';
import { SkillPolicy } from '../authority/skill-policy';
import { ChatModel, type ChatResult } from '../llm/chat-model';
import { systemMessage } from '../skills/response-agent/briefing';
import type { Deliberation } from './deliberation';
import { plannerDialogue } from './dialogue';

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
  plan(turn: Deliberation): Promise<ChatResult> {
    const brief = turn.brief();
    const messages = [systemMessage([PLANNER_PROMPT], this.agent), ...plannerDialogue(brief, turn.calls.all)];
    const tools = this.policy.offeredTo(brief.speaker);
    const planning = this.model.complete(
      { purpose: 'plan', messages, tools, ...turn.account },
      turn.plan.signal,
    );
    return turn.track('plan', planning);
  }
}
