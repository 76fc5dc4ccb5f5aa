import type { SpanPlan } from '../runtime/tracing';
import type { GatedCall } from './grants';
import type { Execution } from './supervise';
import type { Verdict } from './verdict';

/** A refusal is a normal outcome, so it does not mark the span as an error. */
export function grantSpan({ id, skillId }: GatedCall): SpanPlan<Verdict> {
  return {
    name: `grant ${skillId}`,
    attributes: { 'gen_ai.tool.name': skillId, 'gen_ai.tool.call.id': id },
    ended: (verdict) => ({ 'twospeed.outcome': verdict.kind === 'refused' ? verdict.reason : verdict.kind }),
  };
}

export function skillSpan({ id, skillId }: GatedCall): SpanPlan<Execution> {
  return {
    name: `execute_tool ${skillId}`,
    attributes: {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': skillId,
      'gen_ai.tool.call.id': id,
    },
    ended: ({ result: { status } }) => ({
      'twospeed.outcome': status,
      'error.type': status === 'success' ? undefined : status,
    }),
  };
}
