import { randomUUID } from 'node:crypto';
import { waitDeadline } from '../reflex/task';
import { Alarm, type Clock } from '../runtime/clock';
import { Changes } from '../runtime/changes';
import type { SkillRequest } from '../skills/skill';

/** A second "yes" this soon after the first is the same "yes", sent twice. */
const DOUBLE_YES_MS = 1000;

export type ApprovalState = 'pending' | 'granted' | 'denied' | 'expired' | 'void';

export interface ApprovalRequest extends SkillRequest {
  readonly callId: string;
  readonly policy: 'confirm' | 'review';
  /** The call in plain words. */
  readonly action: string;
  readonly inDoubt: boolean;
  readonly timeoutMs: number;
}

/** Plain data: it is stored with its turn, and keeps its deadline over a restart. */
export interface Approval extends ApprovalRequest {
  readonly id: string;
  readonly askedAt: number;
  /** The bubble that holds the question. */
  bubbleId: string;
  state: ApprovalState;
  answeredBy?: string;
  nudged?: boolean;
}

export interface ApprovalHost {
  readonly speaker: string;
  /** @returns the bubble's id. */
  notice(text: string): string;
  /** A question is about to be asked. */
  asking(): void;
  changed(approval: Approval): void;
  othersWaitingSince(): number | null;
}

export interface SpokenAnswer {
  readonly meaning: 'yes' | 'no' | 'noise' | 'other';
  /** A yes counts only from someone who had seen the question when they wrote it. */
  readonly sawQuestion: boolean;
}

/** One turn's approvals: asked one at a time, answered once, used once. */
export class TurnApprovals {
  private readonly changes = new Changes();
  private readonly expiry: Alarm;
  private lastYesAt = -Infinity;

  /** @param current the approval that is pending, or answered but not yet acted on. */
  constructor(
    private readonly clock: Clock,
    private readonly host: ApprovalHost,
    public current: Approval | null,
  ) {
    this.expiry = new Alarm(clock, () => this.expire());
  }

  get pending(): Approval | null {
    return this.current?.state === 'pending' ? this.current : null;
  }

  /** Resolves once it is settled. A call that has been asked about already is not asked about again. */
  async ask(request: ApprovalRequest): Promise<Approval> {
    const { current } = this;
    const known = current?.callId === request.callId && current.policy === request.policy;
    const approval = known ? current : this.open(request);
    this.watchDeadline();
    await this.changes.until(() => approval.state !== 'pending');
    if (approval.state !== 'granted' && this.current === approval) this.current = null;
    return approval;
  }

  /** A text from the person who was asked. @returns false if it is no answer, and so voids the approval. */
  hear({ meaning, sawQuestion }: SpokenAnswer): boolean {
    const { pending } = this;
    if (!pending || meaning === 'other') return false;
    if (meaning === 'no') {
      this.settle('denied', this.host.speaker);
    } else if (meaning === 'noise' || pending.policy === 'review') {
      this.nudge();
    } else if (sawQuestion && this.clock.now() - this.lastYesAt >= DOUBLE_YES_MS) {
      this.settle('granted', this.host.speaker);
    }
    return true;
  }

  /** Reminds the person, once, of what is pending. */
  nudge(): void {
    const { pending } = this;
    if (!pending || pending.nudged) return;
    pending.nudged = true;
    this.host.notice(pending.policy === 'review' ? 'Still waiting for an admin.' : 'Yes or no?');
  }

  /** An answer that names its approval. Whoever asked may always decline. @returns whether they may answer. */
  decide(approve: boolean, { speaker, admin }: { speaker: string; admin: boolean }): boolean {
    const review = this.pending?.policy === 'review';
    const asAdmin = review && admin;
    if (!asAdmin && (speaker !== this.host.speaker || (review && approve))) return false;
    this.settle(approve ? 'granted' : 'denied', asAdmin ? 'admin' : speaker);
    return true;
  }

  /** Voids a pending approval, and forgets a granted one: it has been used, or its plan has ended. */
  clear(): void {
    this.settle('void');
    this.current = null;
  }

  watchDeadline(): void {
    const { pending } = this;
    const until = pending && pending.askedAt + pending.timeoutMs;
    this.expiry.set(pending && until && waitDeadline(pending.askedAt, until, this.host.othersWaitingSince()));
  }

  private open(request: ApprovalRequest): Approval {
    this.clear();
    this.host.asking();
    const approval: Approval = {
      ...request,
      id: randomUUID(),
      askedAt: this.clock.now(),
      bubbleId: '',
      state: 'pending',
    };
    this.current = approval;
    approval.bubbleId = this.host.notice(question(request));
    this.host.changed(approval);
    return approval;
  }

  private expire(): void {
    const { pending } = this;
    if (!pending) return;
    this.host.notice(`That wasn't approved in time, so I didn't ${pending.action}.`);
    this.settle('expired');
  }

  private settle(state: ApprovalState, answeredBy?: string): void {
    const { pending } = this;
    if (!pending) return;
    Object.assign(pending, { state, answeredBy });
    if (state === 'granted') this.lastYesAt = this.clock.now();
    this.expiry.set(null);
    this.host.changed(pending);
    this.changes.notify();
  }
}

function question({ policy, action, inDoubt }: ApprovalRequest): string {
  const warning = inDoubt ? "I tried this before and couldn't tell whether it went through. " : '';
  return warning + (policy === 'review' ? `I need an admin's approval to ${action}.` : `OK to ${action}?`);
}
