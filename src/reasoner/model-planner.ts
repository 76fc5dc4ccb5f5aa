import { Injectable } from '@nestjs/common';
import { CALL_AS_TEXT_NOTE, FINAL_MARKER, PLANNER_PROMPT } from '../../config/prompts';
import { type Profile, perProfile } from '../agent/profile';
import { SkillPolicy } from '../authority/skill-policy';
import { type ChatMessage, ChatModel, type ChatResult, hasModel } from '../llm/chat-model';
import { Clock } from '../runtime/clock';
import { note, systemMessage } from '../skills/response-agent/briefing';
import type { Deliberation } from './deliberation';
import { plannerDialogue } from './dialogue';

/** Room for a few sentences before a call. A planner that writes more is answering, which is not its job. */
const MAX_PREAMBLE_CHARS = 400;
const SAYS_FINAL = new RegExp(`^\\W*${FINAL_MARKER}\\W*$`, 'i');

/** With `final`, the planner has said that its calls are all that the request needs. */
export type Planned = ChatResult & { readonly final?: boolean };

@Injectable()
export class ModelPlanner {
  /** How long a plan has lately taken. It falls at once and rises slowly, so that one stall counts for little. */
  readonly recent = perProfile(() => ({ ms: 1200 }));

  constructor(
    private readonly model: ChatModel,
    private readonly policy: SkillPolicy,
    private readonly clock: Clock,
  ) {}

  available(profile: Profile): boolean {
    return hasModel(this.model, profile);
  }

  /** Only the result's calls matter. Its text goes to nobody. */
  async plan(turn: Deliberation, signal: AbortSignal): Promise<Planned> {
    const startedAt = this.clock.now();
    const result = await this.ask(turn, signal, []);
    if (result.kind !== 'completed') return result;
    const recent = this.recent(turn.profile);
    recent.ms = Math.min(this.clock.now() - startedAt, 2 * recent.ms + 1);
    if (!SAYS_FINAL.test(result.text)) return result;
    if (result.calls.length > 0) return { ...result, final: true };
    // It announced calls, and made none.
    return this.ask(turn, signal, [{ role: 'assistant', text: result.text }, ...note([CALL_AS_TEXT_NOTE])]);
  }

  private ask(turn: Deliberation, signal: AbortSignal, more: readonly ChatMessage[]): Promise<ChatResult> {
    const { profile } = turn;
    const brief = turn.brief();
    const messages = [
      systemMessage([PLANNER_PROMPT], profile.settings.agent),
      ...plannerDialogue(brief, turn.calls.all),
      ...more,
    ];
    const tools = this.policy.offeredTo(brief.speaker, { ...turn, canWithdraw: brief.waiting.length > 0 });
    const planning = this.model.complete(
      { purpose: 'plan', profile, messages, tools, maxPreambleChars: MAX_PREAMBLE_CHARS, ...turn.account },
      signal,
    );
    return turn.track('plan', planning);
  }
}
