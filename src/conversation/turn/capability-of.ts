import type { Capability } from '../../authority/capability';
import type { Changes } from '../../runtime/changes';
import type { TurnContext } from './turn-context';

type OwnTerms = Pick<Capability, 'turnId' | 'speaker' | 'approvals' | 'stopSignal' | 'plan'>;

/** Completes a turn's standing with Authority from its conversation. `changes` tells when a hold may have lifted. */
export function capabilityOf(stage: TurnContext, changes: Changes, turn: OwnTerms): Capability {
  const held = (): boolean => stage.lane.controller.held || stage.unsettled();
  return {
    ...turn,
    conversationId: stage.id,
    held,
    locale: () => stage.locale(),
    released: (plan) => changes.until(() => plan.signal.aborted || !held()),
    inDoubt: (fingerprint) => stage.memory.inDoubt.includes(fingerprint),
    record: (write) => stage.journal.include(write),
    committed: () => stage.journal.committed(),
  };
}
