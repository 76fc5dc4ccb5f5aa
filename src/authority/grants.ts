import type { Policy, SkillRequest } from '../skills/skill';
import type { Approval, ValuesVerdict } from './approval';
import type { Capability, Plan } from './capability';
import { fingerprint } from './fingerprint';

/** A grant is asked for just before its dispatch, so this has only to outlast one commit. */
export const GRANT_LIFETIME_MS = 10_000;

export interface GatedCall extends SkillRequest {
  readonly id: string;
  readonly conversationId: string;
  /** The number of the plan that asked for it. */
  readonly plan: number;
  /** It was predicted, and no planner has asked for it. */
  readonly ahead?: boolean;
  /** A write's idempotency key. It is set as the write starts, and stored before the skill runs. */
  key?: string;
  /** What `VALUES_CHECK` made of it. */
  values?: ValuesVerdict;
}

declare const brand: unique symbol;

/** An empty token. Its terms are looked up by object identity, so a copied or edited grant is worthless. */
export interface Grant {
  readonly [brand]: true;
}

export interface Terms {
  readonly capability: Capability;
  readonly plan: Plan;
  readonly policy: Policy;
  readonly approval: Approval | undefined;
}

export type GrantFault = 'forged' | 'reused' | 'altered' | 'wrong_turn' | 'expired' | 'revoked';

interface Issued extends Terms {
  readonly subject: string;
  readonly expiresAt: number;
  used: boolean;
}

const subjectOf = (call: GatedCall): string => `${call.id} ${call.plan} ${fingerprint(call)}`;

export class Grants {
  readonly #issued = new WeakMap<Grant, Issued>();

  issue(call: GatedCall, terms: Terms, now: number): Grant {
    const grant = Object.freeze({}) as Grant;
    this.#issued.set(grant, {
      ...terms,
      subject: subjectOf(call),
      expiresAt: now + GRANT_LIFETIME_MS,
      used: false,
    });
    return grant;
  }

  policyOf(grant: Grant): Policy {
    return this.#issued.get(grant)?.policy ?? 'allow';
  }

  /** Uses the grant up, whether or not it is good. */
  redeem(grant: Grant, call: GatedCall, capability: Capability, now: number): GrantFault | null {
    const issued = this.#issued.get(grant);
    if (issued?.used) return 'reused';
    if (issued) issued.used = true;
    return this.check(grant, call, capability, now);
  }

  check(grant: Grant, call: GatedCall, capability: Capability, now: number): GrantFault | null {
    const issued = this.#issued.get(grant);
    if (!issued) return 'forged';
    if (issued.capability !== capability) return 'wrong_turn';
    if (issued.subject !== subjectOf(call)) return 'altered';
    if (issued.plan.signal.aborted) return 'revoked';
    if (issued.approval && issued.approval !== capability.approvals.current) return 'reused';
    return now >= issued.expiresAt ? 'expired' : null;
  }
}
