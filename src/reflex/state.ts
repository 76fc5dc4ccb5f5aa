import { GUEST, type Progress, type ReflexEvent, type ReflexLimits } from './inputs';
import type { Reaction } from './reading';
import { type Task, stopTask, untaken } from './task';

const MAX_SPEAKERS_TRACKED = 256;

/** All that the controller knows. It survives `JSON.stringify`. */
export interface ReflexState {
  sequence: number;
  /** Each speaker's highest `seq`, least recently heard first. */
  marks: { speaker: string; seq: number; device: boolean }[];
  /** The first is the current turn's. The others wait, in order. */
  tasks: Task[];
  /** The agent's unanswered question, and whether it was also its last bubble. */
  question: { speaker: string; at: number; last: boolean } | null;
  reactionsGiven: Partial<Record<Reaction, number>>;
}

export function initialState(): ReflexState {
  return { sequence: 0, marks: [], tasks: [], question: null, reactionsGiven: {} };
}

export function queued({ tasks }: ReflexState): number {
  return tasks.reduce((sum, task) => sum + untaken(task), 0);
}

/** The speaker's live task. With no speaker, the first live one. */
export function taskOf({ tasks }: ReflexState, speaker: string | undefined): Task | undefined {
  return tasks.find((task) => !task.stopped && (speaker === undefined || task.speaker === speaker));
}

const fromDevice = (event: ReflexEvent): boolean => event.type !== 'message' && event.device === true;

/** A device can name any speaker, so its numbers must not be able to make that person's "stop" stale. */
export function isStale({ marks }: ReflexState, event: ReflexEvent): boolean {
  const { speaker = GUEST, seq = Infinity } = event;
  return marks.some(
    (mark) => mark.speaker === speaker && seq <= mark.seq && (!mark.device || fromDevice(event)),
  );
}

export function raiseMark(state: ReflexState, event: ReflexEvent): void {
  const { speaker = GUEST, seq } = event;
  if (seq === undefined) return;
  const device = fromDevice(event);
  const others = state.marks.filter((mark) => mark.speaker !== speaker || mark.device !== device);
  state.marks = [...others, { speaker, seq, device }].slice(-MAX_SPEAKERS_TRACKED);
}

export function observe(state: ReflexState, progress: Progress, limits: ReflexLimits, now: number): void {
  const [task, next] = state.tasks;
  if (!task) return;
  switch (progress.type) {
    case 'handoff_taken':
      task.taken += untaken(task);
      break;
    case 'work_started':
      task.work.push({ ...progress.unit });
      break;
    case 'work_finished':
      task.work = task.work.filter(({ id }) => id !== progress.id);
      break;
    case 'bubble_sent':
      task.fillerAt = null;
      if (progress.question) state.question = { speaker: task.speaker, at: now, last: true };
      else if (state.question) state.question.last = false;
      break;
    case 'approval':
      task.awaitingApproval = progress.pending;
      if (!progress.pending) state.question = null;
      break;
    case 'turn_failing':
      stopTask(task, 'failure');
      break;
    case 'turn_ended':
      state.tasks.shift();
      if (next && next.fillerAt !== null) next.fillerAt = now + limits.fillerAfterMs;
      break;
    case 'restarted':
      task.work = [];
      task.fillerAt = null;
      break;
  }
}
