import { isName } from '../../skills/built-in/memory/memory-store';
import type { Capability, ModelCalls } from '../../authority/capability';
import { isOneTurn } from '../one-turn';
import { audienceOf, hasHadToken } from '../state/audience';
import { seenIn } from '../state/skills-seen';
import type { Turn } from './turn';
import { addUsage } from './usage';

/** Builds what Authority needs to run a turn's calls. */
export function capabilityOf(turn: Turn): Capability {
  const { context, changes } = turn;
  const { controller } = context.lane;
  const held = (): boolean =>
    turn.aside || controller.held || controller.withStaff || context.ownership.unsettled();
  return {
    ...modelCallsOf(turn),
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
    speakerName: () => {
      const name = turn.handoff.messages.at(-1)?.speaker_name ?? turn.handoff.speaker;
      return context.state.group && isName(name) ? name : undefined;
    },
    hasHadToken: () => hasHadToken(context.state, turn.handoff.speaker),
    locale: () => context.locale(turn.handoff.speaker),
    sentences: () => context.sentences(turn.handoff.speaker),
    request: () => turn.handoff.messages.map(({ text }) => text),
    seen: () => seenIn(context.state),
    otherReviews: () => turn.otherReviews.map(({ speaker, review }) => ({ speaker, call: review })),
    logVerdict: ({ id, skillId }, verdict) => {
      const ids = { turn_id: turn.id, call_id: id, skill_id: skillId };
      context.journal.append({ type: 'values_check', ...ids, ...verdict });
    },
    released: (plan) => changes.until(() => plan.signal.aborted || !held()),
    inDoubt: (fingerprint) => context.state.inDoubt.includes(fingerprint),
    record: (write) => context.journal.include(write),
    committed: () => context.journal.committed(),
  };
}

export function modelCallsOf(turn: Turn): ModelCalls {
  const { context, workingTime } = turn;
  return {
    account: {
      turn: {
        conversationId: context.id,
        id: turn.id,
        timeLeftMs: () => workingTime.leftMs,
        queued: () => workingTime.suspend(),
      },
      onUsage: (used) => (turn.usage = addUsage(turn.usage, used)),
    },
    track: (purpose, modelCall) => {
      const endWork = turn.startWork('model', purpose);
      // Nobody awaits a discarded draft's call, so an exception in `endWork` has to be caught here.
      modelCall.then(endWork, endWork).catch((error: unknown) => context.ownership.faulted(error));
      return modelCall;
    },
  };
}
