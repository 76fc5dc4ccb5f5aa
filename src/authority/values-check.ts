import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { VALUES_PROMPT } from '../../config/prompts';
import { type Profile, perProfile } from '../agent/profile';
import { Profiles } from '../agent/profiles';
import { type ChatMessage, ChatModel, hasModel } from '../llm/chat-model';
import { Clock, withDeadline } from '../runtime/clock';
import { Log } from '../runtime/log';
import { shorten } from '../runtime/shorten';
import { note, quoted } from '../skills/response-agent/briefing';
import type { SkillRequest } from '../skills/skill';
import type { ValuesVerdict } from './approval';
import type { Capability, Plan } from './capability';

/** A longer call might be cut to fit the model's context, and a verdict on part of a call is worth nothing. */
const MAX_CALL_CHARS = 4000;
const MAX_MESSAGES = 4;
const MAX_MESSAGE_CHARS = 1000;
const MAX_ANSWER_CHARS = 400;

/** `VALUES_CHECK`: asks the model whether a write goes against `VALUES`. No tool's output reaches its prompt. */
@Injectable()
export class ValuesCheck implements OnApplicationBootstrap {
  /** Where the deployment has the check on, a profile can only add values. Elsewhere it can turn it on for its own. */
  readonly valuesOf = perProfile((profile): readonly string[] => {
    const own = profile.settings.agent;
    const { values = [], valuesCheck } = this.profiles.base.settings.agent;
    if (!valuesCheck) return own.valuesCheck ? (own.values ?? []) : [];
    return [...new Set([...values, ...(own.values ?? [])])];
  });

  constructor(
    private readonly model: ChatModel,
    private readonly profiles: Profiles,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Resolves in bounded time, and at once when the plan ends. */
  async judge(capability: Capability, plan: Plan, call: SkillRequest): Promise<ValuesVerdict> {
    const profile = capability.profile();
    const values = this.valuesOf(profile);
    const exact = { tool: call.skillId, arguments: call.arguments };
    if (!hasModel(this.model, profile) || JSON.stringify(exact).length > MAX_CALL_CHARS)
      return { verdict: 'unclear', values };

    const request = capability.request().map((text) => shorten(text, MAX_MESSAGE_CHARS));
    const list = values.map((value, index) => `${index + 1}. ${value}`).join('\n');
    const messages: ChatMessage[] = [
      { role: 'system', text: `${VALUES_PROMPT}\n\nThe values:\n${list}` },
      ...note([...quoted('The request:', request.slice(-MAX_MESSAGES)), ...quoted('The call:', [exact])]),
    ];
    const ask = (signal: AbortSignal): ReturnType<ChatModel['complete']> =>
      this.model.complete(
        { purpose: 'values', profile, messages, maxPreambleChars: MAX_ANSWER_CHARS, ...capability.account },
        signal,
      );
    const asking = withDeadline(this.clock, profile.settings.agent.valuesCheckTimeoutMs, ask, plan.signal);
    const result = await capability.track('values', asking);
    return verdictIn(result.kind === 'completed' ? result.text : '', values);
  }

  onApplicationBootstrap(): void {
    const asked = ({ settings }: Profile): boolean => settings.agent.valuesCheck;
    for (const profile of this.profiles.all.filter(asked)) {
      const fields = { profile: profile.name };
      if (this.valuesOf(profile).length === 0)
        this.log.warn(fields, 'VALUES_CHECK does nothing until VALUES is set');
      else if (!hasModel(this.model, profile))
        this.log.warn(fields, 'VALUES_CHECK has no model to ask, so every write will need approval');
    }
  }
}

/** Only a bare "no" clears the call, because an objection can also begin with that word: "No sweets, so it does". */
export function verdictIn(answer: string, values: readonly string[]): ValuesVerdict {
  const words = answer.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  if (words.join(' ') === 'no' && !answer.includes('?')) return { verdict: 'clear', values: [] };
  if (words[0] !== 'yes') return { verdict: 'unclear', values };
  const firstLine = answer.trim().split('\n', 1).join();
  const numbers = /^\D{3,14}(\d[\d, and]*)/.exec(firstLine)?.[1]?.match(/\d+/g)?.map(Number);
  const named = values.filter((_, index) => numbers?.includes(index + 1));
  return { verdict: 'against', values: named.length > 0 ? named : values };
}
