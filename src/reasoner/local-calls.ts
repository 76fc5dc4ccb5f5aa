import { randomUUID } from 'node:crypto';
import { fingerprint } from '../authority/fingerprint';
import type { ToolCall } from '../llm/chat-model';
import type { SkillsRegistry } from '../skills/skills-registry';
import type { Deliberation } from './deliberation';
import { planLocally } from './local-planner/plan-locally';

/** What the local planner makes of a turn's messages, less what the turn has done already. */
export function localCalls(turn: Deliberation, registry: SkillsRegistry, agentName: string): ToolCall[] {
  const plans = turn.brief().situation.request.map((text) => planLocally(text, { agentName }));
  // A later message that was not understood may be a correction, which makes any earlier write a guess.
  const lastNotUnderstood = plans.findLastIndex((plan) => plan.length === 0);
  const finished = new Set(turn.calls.all.filter(({ state }) => state === 'finished').map(fingerprint));
  return plans
    .flatMap((plan, index) =>
      plan.filter(({ skillId }) => index > lastNotUnderstood || registry.get(skillId)?.effect === 'read'),
    )
    .filter((request) => !finished.has(fingerprint(request)))
    .map((request) => ({
      id: `call_${randomUUID().slice(0, 8)}`,
      toolId: request.skillId,
      arguments: JSON.stringify(request.arguments),
    }));
}
