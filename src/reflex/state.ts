import { GUEST, type Progress, type ReflexEvent, type ReflexLimits } from './inputs';
import type { Reaction } from './reading';
import { type Task, stopTask, untaken } from './task';

const MAX_SPEAKERS_TRACKED = 256;

/** All that the controller knows. It survives `JSON.stringify`. */
export interface ReflexState {
  sequence: number;
  /** Each speaker's highest `seq`, least recently heard first. */
  marks: [speaker: string, seq: number][];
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

export function isStale({ marks }: ReflexState, { speaker = GUEST, seq }: ReflexEvent): boolean {
  return seq !== undefined && marks.some(([name, mark]) => name === speaker && seq <= mark);
}

export function raiseMark(state: ReflexState, { speaker = GUEST, seq }: ReflexEvent): void {
  if (seq === undefined) return;
  state.marks = state.marks.filter(([name]) => name !== speaker).slice(1 - MAX_SPEAKERS_TRACKED);
  state.marks.push([speaker, seq]);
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
