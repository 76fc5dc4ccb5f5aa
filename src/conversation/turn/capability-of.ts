import type { Capability } from '../../authority/capability';
import { isOneTurn } from '../one-turn';
import { audienceOf, hasHadToken } from '../state/audience';
import type { Turn } from './turn';

/** Builds what Authority needs to run a turn's calls. */
export function capabilityOf(turn: Turn): Capability {
  const { context, changes } = turn;
  const held = (): boolean => context.lane.controller.held || context.ownership.unsettled();
  return {
    turnId: turn.id,
    speaker: turn.handoff.speaker,
    oneTurn: isOneTurn(context.id),
    approvals: turn.approvals,
    stopSignal: turn.stopper.signal,
    plan: () => turn.plan,
    conversationId: context.id,
    held,
    profile: () => context.profile,
    audience: () => audienceOf(context.state, turn.handoff.speaker),
    hasHadToken: () => hasHadToken(context.state, turn.handoff.speaker),
    locale: () => context.locale(),
    released: (plan) => changes.until(() => plan.signal.aborted || !held()),
    inDoubt: (fingerprint) => context.state.inDoubt.includes(fingerprint),
    record: (write) => context.journal.include(write),
    committed: () => context.journal.committed(),
  };
}
