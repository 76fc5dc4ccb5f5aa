import type { Profile } from '../../agent/profile';
import type { Pace } from '../../reflex/inputs';
import type { Log } from '../../runtime/log';
import { type Interruption, type Metrics, profileLabel } from '../../runtime/metrics';
import type { EventRow } from '../../store/conversation-store';
import type { EventOf } from './log-events';
import { shaperOf } from '../delivery/bubbles/reply-shape';

type Fields<Type> = Omit<EventOf<Type>, 'type'>;

interface Watched {
  readonly since: number;
  /** The conversation's, at the turn's first message. */
  readonly profile: Profile;
  pace: Pace;
  /** It was on hold or asked for an approval, so its times would measure a person. */
  waited: boolean;
  reply?: { readonly firstMs: number; lastMs: number; readonly opener: boolean; bubbles: number };
}

/** Reads one conversation's committed rows into metrics, and into a log line for each turn that ends. */
export class Observer {
  /** Open turns, which the reflex lane's queue bounds. One that was carried over a restart is not timed. */
  private readonly turns = new Map<string, Watched>();

  /** @param profile the conversation keeps it up to date. */
  constructor(
    private readonly metrics: Metrics,
    public profile: Profile,
    private readonly log: Log,
  ) {}

  /** A message has started or joined the turn. */
  forwarded(turnId: string, pace: Pace | undefined, at: number): void {
    const turn = this.turns.get(turnId) ?? { since: at, profile: this.profile, pace: 'timed', waited: false };
    turn.pace = pace ?? turn.pace;
    this.turns.set(turnId, turn);
  }

  interrupted(kind: Interruption): void {
    this.metrics.interruptions.inc({ kind, ...profileLabel(this.profile.name) });
  }

  committed(rows: readonly EventRow[]): void {
    for (const { type, data, at } of rows) {
      if (type === 'receipt') this.receipt(JSON.parse(data) as Fields<'receipt'>);
      else if (type === 'bubble') this.bubble(JSON.parse(data) as Fields<'bubble'>, at);
      else if (type === 'turn') this.turn(JSON.parse(data) as Fields<'turn'>, at);
    }
  }

  private receipt({ receipt }: Fields<'receipt'>): void {
    const { event, read_as, disposition, actions, cancelled_work_units } = receipt;
    const { receipts, cancelledWork } = this.metrics;
    receipts.inc({ disposition });
    if (cancelled_work_units > 0) cancelledWork.inc(cancelled_work_units);
    if (event === 'timer' || disposition !== 'accepted') return;
    if (actions.includes('request_cancel')) this.interrupted('cancel');
    if (actions.includes('pause_output')) this.interrupted(read_as === 'pause' ? 'pause' : 'interrupt');
  }

  private bubble({ kind, turn_id, text }: Fields<'bubble'>, at: number): void {
    const turn = kind === 'reply' && turn_id !== null && this.turns.get(turn_id);
    if (!turn) return;
    const ms = Math.max(0, at - turn.since);
    if (!turn.reply && !turn.waited)
      this.metrics.firstBubble.observe(profileLabel(turn.profile.name), ms / 1000);
    turn.reply ??= {
      firstMs: ms,
      lastMs: ms,
      opener: turn.pace === 'timed' && shaperOf(turn.profile).isOpener(text),
      bubbles: 0,
    };
    turn.reply.lastMs = ms;
    turn.reply.bubbles += 1;
  }

  private turn({ turn_id, state }: Fields<'turn'>, at: number): void {
    const turn = this.turns.get(turn_id);
    if (state === 'working') return;
    if (state === 'paused' || state === 'awaiting_approval') {
      if (turn) turn.waited = true;
      return;
    }
    this.turns.delete(turn_id);
    const profile = profileLabel((turn ?? this).profile.name);
    this.metrics.turns.inc({ state, ...profile });
    if (turn && state === 'completed') this.answered(turn);
    const times = { ms: turn && at - turn.since, first_bubble_ms: turn?.reply?.firstMs };
    this.log.info({ turn: turn_id, state, ...profile, ...times }, 'A turn ended');
  }

  private answered({ reply, waited, pace, profile }: Watched): void {
    if (!reply) return;
    const { lastBubble, replies } = this.metrics;
    const label = profileLabel(profile.name);
    if (!waited) lastBubble.observe(label, reply.lastMs / 1000);
    const several = reply.opener ? 'burst' : 'together';
    if (pace === 'timed')
      replies.inc({ via: 'timed_turn', path: reply.bubbles === 1 ? 'single' : several, ...label });
  }
}
