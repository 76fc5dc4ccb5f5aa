import type { ConversationState, Saved } from './conversation-state';

// The skills whose results have entered a conversation: the `seen` variable of policy rules.

/** None is ever dropped, as that would loosen a rule. Past this, a rule that reads `seen` cannot be evaluated. */
const MAX_SKILLS_SEEN = 1000;

export function seenIn({ seen = [] }: ConversationState): readonly string[] | undefined {
  return seen.length > MAX_SKILLS_SEEN ? undefined : seen;
}

export function noteSeen(state: ConversationState, skillId: string): void {
  const seen = seenIn(state);
  if (seen && !seen.includes(skillId)) state.seen = [...seen, skillId];
}

/** For a state that was stored without `seen`: the skills whose results the models can still be shown. */
export function recoverSeen({ state: { memory, turn }, history }: Saved): void {
  if (memory.seen) return;
  const earlier = history.flatMap((entry) => (entry.kind === 'calls' ? entry.calls : []));
  for (const { wire, skillId = wire.toolId, unrun } of earlier) if (!unrun) noteSeen(memory, skillId);
  for (const { skillId, result } of turn?.calls.all ?? []) if (result) noteSeen(memory, skillId);
}
