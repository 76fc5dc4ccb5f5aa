import type { Policy, SkillDefinition } from '../skills/skill';
import type { Approval } from './approval';
import type { Capability } from './capability';
import { fingerprint } from './fingerprint';
import type { GatedCall, Grant, GrantFault } from './grants';

const MAX_REVIEWS_PER_CONVERSATION = 20;

/** These are stored in the audit chain. */
export type RefusalReason =
  | 'wrong_lane'
  | 'policy'
  /** The call needs an approval, but its conversation ends with this turn. */
  | 'cannot_ask'
  /** The skill keeps things for later, but its conversation ends with this turn. */
  | 'cannot_keep'
  /** An earlier turn of this speaker's has the same call under review. */
  | 'already_asked'
  | 'too_many_reviews'
  | 'approval_denied'
  | 'approval_expired'
  /** The turn was held, or policy tightened, before the call could start. It can be asked for again. */
  | 'held'
  /** The grant could not be stored. */
  | 'unrecorded'
  | GrantFault;

export interface Refusal {
  readonly kind: 'refused';
  readonly reason: RefusalReason;
  /** The approval that it was refused by, if any. */
  readonly approval?: Approval;
}

/** Authority's answer to a request for a grant. */
export type Verdict = { readonly kind: 'granted'; readonly grant: Grant } | Refusal;

/** Why a call under this policy can be neither run nor put up for approval, if it cannot. */
export function obstacleTo(
  capability: Capability,
  call: GatedCall,
  policy: Policy,
  skill: SkillDefinition | undefined,
): RefusalReason | undefined {
  const { oneTurn, speaker, approvals } = capability;
  if (policy === 'deny') return oneTurn && skill?.needsLastingConversation ? 'cannot_keep' : 'policy';
  if (oneTurn && policy !== 'allow') return 'cannot_ask';
  if (approvals.current) return undefined;
  const others = capability.otherReviews();
  if (others.some((other) => other.speaker === speaker && fingerprint(other.call) === fingerprint(call)))
    return 'already_asked';
  return policy === 'review' && others.length >= MAX_REVIEWS_PER_CONVERSATION
    ? 'too_many_reviews'
    : undefined;
}
