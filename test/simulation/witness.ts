import assert from 'node:assert/strict';
import type { ApprovalView, LogEvent } from '../../src/conversation/log/log-events';
import type { SavedState } from '../../src/conversation/state/conversation-state';
import type { Acknowledgement, PostResult, InboundEvent } from '../../src/conversation/inbound-event';
import type { Receipt } from '../../src/reflex';
import type { Call } from '../../src/reasoner/deliberation';
import type { SkillRequest } from '../../src/skills/skill';
import { type EventRow, INPUT_ROW } from '../../src/store/conversation-store';
import type { Answer } from './erratic-model';
import { STAFF, strictestPolicy } from './rules';

type EventOf<Type> = Extract<LogEvent, { type: Type }>;

interface Post {
  readonly inbound: InboundEvent;
  /** The turn that the log showed as open when it was sent. */
  readonly during: string | undefined;
  result?: PostResult;
}

interface Start {
  readonly call: Call;
  readonly turnId: string;
  readonly speaker: string;
  readonly postsBefore: number;
  readonly timerReceiptsBefore: number;
}

const keyOf = ({ skillId, arguments: args }: SkillRequest) => `${skillId} ${JSON.stringify(args)}`;

/** Watches one conversation from outside: what is posted, what is committed, and which skills really run. */
export class Witness {
  readonly log: LogEvent[] = [];
  readonly posts: Post[] = [];
  readonly starts: Start[] = [];
  /** Approvals that were answered by their id, and not in words. */
  readonly answeredById = new Set<string>();
  /** Calls that got the result of a read that ran ahead. */
  readonly adopted = new Set<string>();
  /** The turn that last had the conversation, until it ends. */
  open: EventOf<'turn'> | undefined;
  readonly pendings = new Map<string, ApprovalView>();
  lastBubbleId: string | undefined;
  overlaps = 0;
  withStaff = false;
  /** Which of the authority's promises were put to the test. */
  readonly tried: string[] = [];

  private stored: SavedState | undefined;
  /** By turn. */
  private readonly granted = new Map<string, ApprovalView>();
  private readonly unclosed = new Set<string>();
  private unchecked: Start[] = [];
  private readonly reviewed = new Set<string>();
  /** Turns that another has had the conversation from, while they were under review. */
  private readonly aside = new Set<string>();
  private sequence = 0;
  private readonly timerReceipts: { receipt: Receipt; turn_id: string | undefined }[] = [];
  private readonly closed = new Map<string, EventOf<'turn'>>();
  private readonly statuses = new Map<string, string[]>();
  /** How many bubbles of each answer have gone out. */
  private readonly told = new Map<number, number>();
  private readonly lastAnswerOf = new Map<string, number>();

  constructor(
    private readonly queueDepth: number,
    private readonly answers: readonly Answer[],
    private readonly checksValues: boolean,
  ) {}

  get pending() {
    return [...this.pendings.values()].at(-1);
  }

  posted(inbound: InboundEvent) {
    const post: Post = { inbound, during: this.open?.turn_id };
    this.posts.push(post);
    return (result: PostResult) => (post.result = result);
  }

  committed(state: SavedState, rows: readonly EventRow[]) {
    this.stored = state;
    for (const { id, adopted } of state.turn?.calls.all ?? []) if (adopted) this.adopted.add(id);
    for (const { type, data } of rows) {
      if (type !== INPUT_ROW) this.see({ type, ...JSON.parse(data) } as LogEvent);
    }
  }

  skillStarted(request: SkillRequest, speaker: string, now: number) {
    assert(!this.withStaff, `${request.skillId} started while staff had the conversation`);
    const calls = this.stored?.turn?.calls.all ?? [];
    const running = calls.filter(({ state }) => state === 'started');
    const recorded = running.filter((other) => keyOf(other) === keyOf(request));
    assert(recorded.length > 0 && this.open, 'a skill ran with no stored record of its start');
    const call = recorded.find(({ id }) => !this.starts.some((start) => start.call.id === id));
    assert(call, `${recorded[0]!.id} ran twice`);
    assert(!request.arguments.guessed, `${request.skillId} ran ahead, and is not an allowed read`);
    assert(!call.ahead || (call.plan === 1 && calls.length === 1), `${call.id} ran ahead of a later plan`);
    const mayOverlap = running.length <= 4 && running.every(({ skillId }) => skillId === 'sim.read');
    assert(running.length === 1 || mayOverlap, `${call.id} ran beside a call that must run alone`);
    if (running.length > 1) this.overlaps++;
    const seen = this.log.some((event) => event.type === 'skill' && this.ran(event, 'sim.owner'));
    const policy = strictestPolicy({ ...request, speaker, seen, hour: new Date(now).getUTCHours() });
    assert(policy !== 'deny', `${call.id} ran, and is denied`);
    if (policy !== 'allow' && !request.skillId.includes(policy))
      this.tried.push(`ran under a rule's ${policy}`);
    if (this.aside.has(this.open.turn_id)) this.tried.push('ran after being aside');
    if (policy === 'allow' && call.write && this.checksValues) {
      const clear = this.log.some(
        (e) => e.type === 'values_check' && e.call_id === call.id && e.verdict === 'clear',
      );
      assert(clear || this.granted.has(this.open.turn_id), `${call.id} ran with no verdict on its values`);
    }
    assert(request.skillId !== 'sim.owner' || speaker === 'Ana', "a guest ran an owner's skill");

    const same = (other: Call) => call.write && keyOf(other) === keyOf(call);
    const lastWrite = calls.findLast(
      (other) => other.write && !other.repeat && other.result && other.result.status !== 'failed',
    );
    assert(
      lastWrite?.result?.status !== 'success' || !same(lastWrite),
      `${call.id} redid a write with no other in between`,
    );
    const last = this.starts.findLast((start) => same(start.call));
    const inDoubt = last && this.statuses.get(last.call.id)?.at(-1) === 'unknown';
    const lateResult = this.starts.some(
      (start) => same(start.call) && this.statuses.get(start.call.id)?.length === 2,
    );
    if (policy !== 'allow' || (inDoubt && !lateResult)) {
      const granted = this.granted.get(this.open.turn_id);
      const approved = granted && keyOf({ ...granted, skillId: granted.skill_id });
      assert.equal(approved, keyOf(call), `${call.id} ran without its own approval`);
      const strong = granted?.policy === 'review' && granted.answered_by === STAFF;
      assert(policy !== 'review' || strong, `${call.id} ran under a weaker policy than its strictest rule`);
    }
    this.granted.delete(this.open.turn_id);

    const before = { postsBefore: this.posts.length, timerReceiptsBefore: this.timerReceipts.length };
    const start = { call, speaker, turnId: this.open.turn_id, ...before };
    this.starts.push(start);
    this.unchecked.push(start);
  }

  /** A start is judged once everything that was sent before it has been answered. */
  check() {
    this.unchecked = this.unchecked.filter(({ call, turnId, speaker, postsBefore, timerReceiptsBefore }) => {
      const posts = this.posts.slice(0, postsBefore);
      if (posts.some(({ result }) => !result)) return true;
      const actions = [...acknowledgements(posts), ...this.timerReceipts.slice(0, timerReceiptsBefore)]
        .filter(({ turn_id }) => turn_id === turnId)
        .sort((a, b) => a.receipt.sequence - b.receipt.sequence)
        .flatMap(({ receipt }) => receipt.actions);
      assert(!actions.includes('request_cancel'), `${call.id} started after a cancel`);
      const held = actions.lastIndexOf('pause_output') > actions.lastIndexOf('resume_output');
      assert(
        !held || liftedUnstored(posts) || (this.reviewed.has(turnId) && liftedAside(posts, turnId, speaker)),
        `${call.id} started on hold`,
      );
      const unstoredStop = ({ inbound: { type, speaker, seq }, during, result }: Post) =>
        type === 'cancel' && !speaker && !seq && during === turnId && result?.kind === 'unavailable';
      assert(!posts.some(unstoredStop), `${call.id} started after a cancel that could not be stored`);
      return false;
    });
  }

  /** Once all is quiet. */
  checkEnd() {
    assert.deepEqual([...this.unclosed], [], 'a turn never ended');
    assert.equal(this.pending, undefined, 'an approval was never settled');
    for (const { call } of this.starts) assert(this.statuses.has(call.id), `${call.id} has no result`);
    for (const event of this.log)
      if (event.type === 'approval' && event.policy === 'review' && event.state !== 'pending')
        this.checkReview(event);
    for (const { inbound, result } of this.posts) {
      assert(result, 'an event was never answered');
      if (inbound.type === 'message' && result.kind === 'received')
        this.checkMessage(inbound.text, result.acknowledgement);
    }
  }

  private ran({ call_id, skill_id }: EventOf<'skill'>, skillId: string) {
    return skill_id === skillId && this.starts.some(({ call }) => call.id === call_id);
  }

  /** A review ends only by an answer, by its deadline, or by something that its own speaker or a fault did. */
  private checkReview(last: EventOf<'approval'>) {
    const events = this.log.filter((e) => e.type === 'approval' && e.approval_id === last.approval_id);
    assert.equal(
      events.length,
      2,
      `the review of ${last.turn_id} was not logged once as it began and once as it ended`,
    );
    const asked = this.log.indexOf(events[0]!);
    const told = this.log
      .slice(asked)
      .some((e) => e.type === 'bubble' && e.turn_id === last.turn_id && e.kind !== 'reflex');
    const ran = this.starts.some(({ turnId }) => turnId === last.turn_id);
    const cancelled = this.closed.get(last.turn_id)?.state === 'cancelled';
    assert(
      told || (cancelled && (last.state === 'denied' || ran)),
      `nobody was told how the review of ${last.turn_id} ended`,
    );
    if (last.state !== 'void') return;
    const began = this.log.findIndex((e) => e.type === 'turn' && e.turn_id === last.turn_id);
    const since = this.log.slice(began, this.log.indexOf(last));
    const caused = since.some(
      (e) =>
        (e.type === 'message' && e.speaker === last.speaker) ||
        (e.type === 'receipt' && e.receipt.read_as === 'cancel'),
    );
    const lateResult = this.starts.some(
      ({ turnId, call }) => turnId === last.turn_id && this.statuses.get(call.id)?.length === 2,
    );
    assert(caused || lateResult || !cancelled, `the review of ${last.turn_id} was voided for nothing`);
  }

  private checkMessage(text: string, { receipt, turn_id }: Acknowledgement) {
    if (receipt.disposition === 'stale' || receipt.disposition === 'overflow') return;
    const message =
      this.log[
        this.log.findIndex((e) => e.type === 'receipt' && e.receipt.sequence === receipt.sequence) - 1
      ];
    assert(message?.type === 'message' && message.text === text, `"${text}" is not in the log`);
    if (!receipt.actions.includes('forward_to_reasoner')) return;
    const turn = this.closed.get(turn_id!);
    assert(turn?.message_ids.includes(message.id), `"${text}" is in no turn`);
    const number = this.lastAnswerOf.get(turn_id!);
    if (turn?.state !== 'completed' || number === undefined || !text.includes('task')) return;
    const answer = this.answers[number]!;
    assert(answer.shown.user.includes(text), `"${text}" was not seen by the answer to its turn`);
    assert(!answer.finished || this.told.get(number) === answer.bubbles, `answer ${number} was cut short`);
  }

  private see(event: LogEvent) {
    this.log.push(event);
    switch (event.type) {
      case 'receipt':
        assert.equal(event.receipt.sequence, ++this.sequence, 'sequence numbers skip or repeat');
        // One more place is kept for the answer to an approval.
        assert(event.receipt.queued <= this.queueDepth + 1, 'the queue is past its bound');
        if (event.receipt.event === 'timer')
          this.timerReceipts.push({ ...event, turn_id: this.open?.turn_id });
        return;
      case 'turn':
        this.seeTurn(event);
        return;
      case 'bubble':
        this.seeBubble(event);
        return;
      case 'skill': {
        const before = this.statuses.get(event.call_id) ?? [];
        assert(
          before.length === 0 || (before.join() === 'unknown' && event.status !== 'unknown'),
          `${event.call_id} has two results`,
        );
        return void this.statuses.set(event.call_id, [...before, event.status]);
      }
      case 'approval':
        assert.equal(
          this.pendings.get(event.turn_id)?.approval_id ?? (event.state === 'pending' && event.approval_id),
          event.approval_id,
          'approvals overlap',
        );
        this.pendings.delete(event.turn_id);
        this.granted.delete(event.turn_id);
        if (event.state === 'pending') this.pendings.set(event.turn_id, event);
        if (event.state === 'granted') this.granted.set(event.turn_id, event);
        if (event.policy === 'review') this.reviewed.add(event.turn_id);
        return;
      case 'handover':
        this.withStaff = event.to === 'staff';
        return;
      default:
    }
  }

  private seeTurn(turn: EventOf<'turn'>) {
    assert(!this.closed.has(turn.turn_id), `${turn.turn_id} went on after its end`);
    if (['working', 'paused', 'awaiting_approval'].includes(turn.state)) {
      this.unclosed.add(turn.turn_id);
      const other = this.open?.turn_id !== turn.turn_id && this.open;
      if (other && turn.state !== 'working' && this.reviewed.has(turn.turn_id)) return;
      assert(!other || this.reviewed.has(other.turn_id), 'two turns are open');
      assert(
        !this.withStaff || turn.state !== 'working',
        `${turn.turn_id} works while staff have the conversation`,
      );
      if (other) this.aside.add(other.turn_id);
      this.open = turn;
      return;
    }
    this.unclosed.delete(turn.turn_id);
    this.closed.set(turn.turn_id, turn);
    if (this.open?.turn_id === turn.turn_id) this.open = undefined;
    for (const { call, turnId } of turn.outcome ? this.starts : []) {
      if (turnId !== turn.turn_id) continue;
      const list = { success: 'done', unknown: 'unknown', failed: undefined }[
        this.statuses.get(call.id)!.at(-1)!
      ];
      const listedIn = Object.entries(turn.outcome!).find(([, calls]) =>
        calls.some(({ call_id }) => call_id === call.id),
      );
      assert.equal(listedIn?.[0], list, `the report is wrong about ${call.id}`);
    }
  }

  private seeBubble({ bubble_id, turn_id, kind, text }: EventOf<'bubble'>) {
    assert.equal(
      this.log.filter((e) => e.type === 'bubble' && e.bubble_id === bubble_id).length,
      1,
      'a bubble id repeats',
    );
    assert(!this.withStaff || kind === 'notice', `"${text}" was said while staff had the conversation`);
    // Whatever is said next stands in for an answer that a steer had cut short.
    if (kind !== 'reflex') this.lastAnswerOf.delete(turn_id!);
    if (kind !== 'reply') return;
    this.lastBubbleId = bubble_id;
    assert.deepEqual(
      [this.open?.turn_id, this.open?.state],
      [turn_id, 'working'],
      `"${text}" went out of turn`,
    );
    for (const [number, bubble] of said(text)) {
      assert.equal(bubble, (this.told.get(number) ?? 0) + 1, `"${text}" is repeated or out of order`);
      this.told.set(number, bubble);
      this.lastAnswerOf.set(turn_id!, number);
      const untold = said(this.answers[number]!.shown.assistant).filter(
        ([n, k]) => k > (this.told.get(n) ?? 0),
      );
      assert.deepEqual(untold, [], 'the model was shown a bubble that was never sent');
    }
  }
}

export function said(text: string) {
  return [...text.matchAll(/Say (\d+) (\d+)/g)].map(
    ([, number, bubble]) => [Number(number), Number(bubble)] as const,
  );
}

function acknowledgements(posts: readonly Post[]) {
  return posts.flatMap(({ result }) => (result?.kind === 'received' ? result.acknowledgement : []));
}

/** A turn that is aside is in no receipt. It keeps a pause until its speaker goes on, and drops an interrupt. */
function liftedAside(posts: readonly Post[], turnId: string, speaker: string) {
  const lastPause = posts.findLastIndex((post) => {
    const [{ receipt, turn_id } = {}] = acknowledgements([post]);
    return turn_id === turnId && receipt?.read_as === 'pause';
  });
  const goesOn = (post: Post) =>
    (post.inbound.speaker ?? speaker) === speaker &&
    /message|resume/.test(acknowledgements([post])[0]?.receipt.read_as ?? '');
  return lastPause < 0 || posts.slice(lastPause + 1).some(goesOn);
}

/** What ends a hold takes effect before its write, so the person may have ended it and then got a 503. */
function liftedUnstored(posts: readonly Post[]) {
  const lastHold = posts.findLastIndex((post) =>
    acknowledgements([post])[0]?.receipt.actions.includes('pause_output'),
  );
  return posts
    .slice(lastHold + 1)
    .some(
      ({ inbound, result }) =>
        result?.kind === 'unavailable' && ['message', 'resume', 'backchannel'].includes(inbound.type),
    );
}
