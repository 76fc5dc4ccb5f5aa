import type { SpanPlan } from '../../runtime/tracing';
import type { Turn } from './turn';

/** A trace of its own: a turn outlives the request that began it, and can serve several. */
export function turnSpan(turn: Turn): SpanPlan<void> {
  const { id, profile } = turn.context;
  const { name } = profile.settings.agent;
  return {
    name: `invoke_agent ${name}`,
    root: true,
    attributes: {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': name,
      'gen_ai.conversation.id': id,
      'twospeed.turn.id': turn.id,
      'twospeed.profile': profile.name,
    },
    ended: () => ({ 'twospeed.outcome': turn.closed?.state, 'error.type': turn.closed?.cause }),
  };
}
