import type { MessageEvent, Pace, ReflexLimits, WorkUnit } from './inputs';
import type { Handoff, HandoffMessage, Interruption } from './outputs';

const MAX_INTERRUPTIONS_KEPT = 32;
const PATIENCE_WHILE_OTHERS_WAIT_MS = 60_000;

/** A pause or an interrupt. While a task has one, it may send no bubble and start no skill. */
export interface Hold {
  readonly since: number;
  readonly renewedAt: number;
  /** Only devices have asked for it, so a device may lift it. */
  readonly device: boolean;
  /** An interrupt that does not lapse by itself. */
  readonly lasting?: boolean;
}

export type Holder = Pick<Hold, 'device' | 'lasting'>;

/** One speaker's messages, from the first until the turn that serves them ends. Plain data. */
export interface Task {
  readonly turnId: string;
  readonly speaker: string;
  readonly since: number;
  pace: Pace;
  spokenStream?: boolean;
  messages: HandoffMessage[];
  taken: number;
  interruptions: Interruption[];
  holds: { pause: Hold | null; interrupt: Hold | null };
  work: WorkUnit[];
  cancelledWorkUnits: number;
  stopped: Handoff['stopped'];
  awaitingApproval: boolean;
  /** That approval is a review, which outlasts any hold. */
  underReview?: boolean;
  /** When its review ended, while it is aside. */
  settledAt?: number;
  /** It has had its one reaction or filler. */
  reacted: boolean;
  fillerAt: number | null;
  /** It has sent a bubble. */
  answering?: boolean;
  /** When a skill started or, if later, when the agent last spoke while one ran. */
  quietSince?: number;
  signsOfLife?: number;
}

export function openTask(speaker: string, sequence: number, now: number): Task {
  return {
    turnId: `t_${sequence}`,
    speaker,
    since: now,
    pace: 'timed',
    messages: [],
    taken: 0,
    interruptions: [],
    holds: { pause: null, interrupt: null },
    work: [],
    cancelledWorkUnits: 0,
    stopped: null,
    awaitingApproval: false,
    reacted: false,
    fillerAt: null,
  };
}

export function addMessage(task: Task, event: MessageEvent, sequence: number): void {
  const { id, speaker, speakerName = speaker, text, pace = task.pace, replyTo, attachments } = event;
  if (task.messages.length > 0) noteInterruption(task, sequence, 'message');
  task.messages.push({
    id,
    sequence,
    speaker,
    speaker_name: speakerName,
    text,
    ...(replyTo && { reply_to: replyTo }),
    ...(attachments && { attachments }),
  });
  task.pace = pace;
  if (event.spokenStream) task.spokenStream = true;
  else delete task.spokenStream;
}

export function noteInterruption(task: Task, sequence: number, cause: Interruption['cause']): void {
  task.interruptions = [...task.interruptions, { sequence, cause }].slice(-MAX_INTERRUPTIONS_KEPT);
}

export function untaken(task: Task): number {
  return task.stopped ? 0 : task.messages.length - task.taken;
}

export function isHeld({ holds }: Task): boolean {
  return holds.pause !== null || holds.interrupt !== null;
}

export function placeHold(task: Task, kind: keyof Task['holds'], by: Holder, now: number): void {
  const before = task.holds[kind];
  task.holds[kind] = {
    since: before?.since ?? now,
    renewedAt: now,
    device: by.device && (before?.device ?? true),
    ...((by.lasting === true || before?.lasting) && { lasting: true }),
  };
}

/** @returns whether that freed the task. */
export function liftHolds(task: Task, kinds: readonly (keyof Task['holds'])[], device = false): boolean {
  const wasHeld = isHeld(task);
  for (const kind of kinds) {
    if (!device || task.holds[kind]?.device) task.holds[kind] = null;
  }
  return wasHeld && !isHeld(task);
}

/** The time for which a review kept the task waiting does not count against its holds. */
export function endReview(task: Task, now: number): void {
  task.awaitingApproval = false;
  delete task.underReview;
  const { pause, interrupt } = task.holds;
  task.holds = {
    pause: pause && { ...pause, since: now },
    interrupt: interrupt && { ...interrupt, since: now },
  };
}

export function stopTask(task: Task, cause: NonNullable<Task['stopped']>): void {
  task.stopped ??= cause;
  task.fillerAt = null;
  liftHolds(task, ['pause', 'interrupt']);
}

/** Removes the running work of those kinds and returns how much there was, so that none is counted twice. */
export function cancelWork(task: Task, kinds: readonly WorkUnit['kind'][]): number {
  const running = task.work.length;
  task.work = task.work.filter(({ kind }) => !kinds.includes(kind));
  task.cancelledWorkUnits += running - task.work.length;
  return running - task.work.length;
}

/** A wait for one person is cut short once someone else is waiting too. */
export function waitDeadline(since: number, until: number, othersWaitingSince: number | null): number {
  if (othersWaitingSince === null) return until;
  return Math.min(until, Math.max(since, othersWaitingSince) + PATIENCE_WHILE_OTHERS_WAIT_MS);
}

/** When the current task's holds run out; `Infinity` for never. */
export function deadlines(
  task: Task,
  limits: ReflexLimits,
  othersWaitingSince: number | null,
): { giveUp: number; resume: number } {
  const { pause, interrupt } = task.holds;
  const heldSince = Math.min(pause?.since ?? Infinity, interrupt?.since ?? Infinity);
  const giveUp = waitDeadline(heldSince, heldSince + limits.pauseTimeoutMs, othersWaitingSince);
  return {
    giveUp: task.underReview ? Infinity : giveUp,
    resume: interrupt && !interrupt.lasting ? interrupt.renewedAt + limits.falseInterruptMs : Infinity,
  };
}

export function fillerDue(task: Task): number {
  return isHeld(task) ? Infinity : (task.fillerAt ?? Infinity);
}

export function handoffOf(task: Task): Handoff {
  return {
    turn_id: task.turnId,
    speaker: task.speaker,
    pace: task.pace,
    messages: task.messages.map((message) => ({ ...message })),
    taken: task.taken,
    interruptions: task.interruptions.map((interruption) => ({ ...interruption })),
    stopped: task.stopped,
    cancelled_work_units: task.cancelledWorkUnits,
    dropped_messages: task.stopped ? task.messages.length - task.taken : 0,
  };
}
