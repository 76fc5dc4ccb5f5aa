import { randomUUID } from 'node:crypto';
import type { SentenceKey, Sentences } from '../../config/sentences';
import { waitDeadline } from '../reflex/task';
import { Alarm, type Clock } from '../runtime/clock';
import { Changes } from '../runtime/changes';
import {
  type Answerer,
  type Approval,
  type ApprovalAnswer,
  type ApprovalRequest,
  type ApprovalState,
  expiryOf,
} from './approval';
import { declined, question, reminder } from './approval-words';

/** A second "yes" this soon after the first is the same "yes", sent twice. */
const DOUBLE_YES_MS = 1000;

export interface ApprovalHost {
  readonly speaker: string;
  sentences(): Sentences;
  /** The approval's action, in the speaker's current language. */
  actionOf(approval: Approval): string;
  /** @returns the bubble's id. */
  notice(text: string): string;
  /** A question is about to be asked. */
  asking(request: ApprovalRequest): void;
  /** The approval's state or deadline has changed. */
  changed(approval: Approval): void;
  othersWaitingSince(): number | null;
  /** The turn has been set aside so that others can run, and cannot continue until it is brought back. */
  isAside(): boolean;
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

  /** The current approval, if it is a review. */
  get review(): Approval | null {
    return this.current?.policy === 'review' ? this.current : null;
  }

  /** Resolves once it is settled and the turn can go on. A call is not asked about twice. */
  async ask(request: ApprovalRequest): Promise<Approval> {
    const { current } = this;
    const known = current?.callId === request.callId && current.policy === request.policy;
    const approval = known ? current : this.open(request);
    this.refresh();
    await this.changes.until(() => this.current !== approval || (!this.pending && !this.host.isAside()));
    if (approval.state !== 'granted' && this.current === approval) this.current = null;
    return approval;
  }

  /** A text from the person who was asked. @returns false if it is no answer. */
  hear({ meaning, sawQuestion }: SpokenAnswer): boolean {
    const { pending } = this;
    if (!pending || meaning === 'other') return false;
    const answeredBy = this.host.speaker;
    if (meaning === 'no') {
      this.settle('denied', { answeredBy });
    } else if (meaning === 'noise' || pending.policy === 'review') {
      this.nudge();
    } else if (sawQuestion && this.clock.now() - this.lastYesAt >= DOUBLE_YES_MS) {
      this.settle('granted', { answeredBy });
    }
    return true;
  }

  /** Reminds the person, once, of what is pending. */
  nudge(): void {
    const { pending } = this;
    if (!pending || pending.nudged) return;
    pending.nudged = true;
    this.host.notice(reminder(pending, this.host.sentences()));
  }

  /** Whoever asked may decline a review, but only staff can approve it. @returns whether the answer was accepted. */
  decide({ approve, speaker, admin, staffName = 'admin', reason, confirmOnly }: ApprovalAnswer): boolean {
    const review = this.review !== null;
    const byStaff = review && admin;
    if (!byStaff && (speaker !== this.host.speaker || (review && (approve || confirmOnly)))) return false;
    const answerer = byStaff ? { answeredBy: staffName, byStaff } : { answeredBy: speaker };
    this.settle(approve ? 'granted' : 'denied', { ...answerer, reason });
    return true;
  }

  /** Tells the person, once, how a review ended. @returns `refused` if its call will not run. */
  tellOutcome(): 'refused' | undefined {
    const { review } = this;
    if (!review || review.state === 'pending' || review.told) return undefined;
    review.told = true;
    if (review.state === 'granted') this.tell('review_granted', review);
    if (review.state === 'denied')
      this.host.notice(declined(this.host.actionOf(review), review.reason, this.host.sentences()));
    return review.state === 'granted' ? undefined : 'refused';
  }

  /** Tells the person that the review is still pending, after their "stop" has cancelled a later turn. */
  tellThatItStands(): void {
    if (this.pending) this.tell('review_stands', this.pending);
  }

  /** Drops the current approval, once its call has started or been refused. */
  consume(): void {
    this.current = null;
  }

  /** Voids a pending approval, and forgets an answered one. The person is told if that withdraws a review. */
  clear(): void {
    const { review } = this;
    if (review?.state === 'pending' || review?.state === 'granted') this.tell('review_withdrawn', review);
    this.settle('void');
    this.current = null;
    this.changes.notify();
  }

  /** Recomputes the deadline and wakes `ask`. Call it when others start waiting, or the turn is brought back. */
  refresh(): void {
    const { pending } = this;
    const expiresAt = pending && this.deadlineOf(pending);
    this.expiry.set(expiresAt);
    this.changes.notify();
    if (!pending || !expiresAt || expiresAt === expiryOf(pending)) return;
    pending.expiresAt = expiresAt;
    this.host.changed(pending);
  }

  /** A `confirm` blocks other speakers, so their waiting shortens its deadline. A review blocks nobody. */
  private deadlineOf({ policy, askedAt, timeoutMs }: Approval): number {
    const othersSince = policy === 'confirm' ? this.host.othersWaitingSince() : null;
    return waitDeadline(askedAt, askedAt + timeoutMs, othersSince);
  }

  private open(request: ApprovalRequest): Approval {
    this.clear();
    this.host.asking(request);
    const askedAt = this.clock.now();
    const approval: Approval = { ...request, id: randomUUID(), askedAt, bubbleId: '', state: 'pending' };
    approval.expiresAt = this.deadlineOf(approval);
    this.current = approval;
    approval.bubbleId = this.host.notice(question(request, this.host.sentences()));
    this.host.changed(approval);
    return approval;
  }

  private tell(key: SentenceKey, approval: Approval): void {
    this.host.notice(this.host.sentences().say(key, { action: this.host.actionOf(approval) }));
  }

  private expire(): void {
    const { pending } = this;
    if (!pending) return;
    this.tell('approval_expired', pending);
    this.settle('expired');
  }

  private settle(state: ApprovalState, answerer?: Answerer): void {
    const { pending } = this;
    if (!pending) return;
    Object.assign(pending, { state }, answerer);
    if (state === 'granted') this.lastYesAt = this.clock.now();
    this.expiry.set(null);
    this.host.changed(pending);
    this.changes.notify();
  }
}
