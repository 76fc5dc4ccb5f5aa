import type { Capability } from '../../authority/capability';
import type { Changes } from '../../runtime/changes';
import type { TurnContext } from './turn-context';

type OwnTerms = Pick<Capability, 'turnId' | 'speaker' | 'approvals' | 'stopSignal' | 'plan'>;

/** Builds what Authority needs to run a turn's calls. `changes` tells when a hold may have lifted. */
export function capabilityOf(context: TurnContext, changes: Changes, turn: OwnTerms): Capability {
  const held = (): boolean => context.lane.controller.held || context.ownership.unsettled();
  return {
    ...turn,
    conversationId: context.id,
    held,
    locale: () => context.locale(),
    released: (plan) => changes.until(() => plan.signal.aborted || !held()),
    inDoubt: (fingerprint) => context.state.inDoubt.includes(fingerprint),
    record: (write) => context.journal.include(write),
    committed: () => context.journal.committed(),
  };
}
