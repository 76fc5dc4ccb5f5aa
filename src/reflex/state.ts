import { GUEST, type MessageEvent, type Progress, type ReflexEvent } from './inputs';
import type { Reaction } from './reading';
import { breakSilence } from './signs-of-life';
import { type Task, endReview, stopTask, untaken } from './task';

const MAX_SPEAKERS_TRACKED = 256;
/** Bounds a turn whose messages the reasoner takes too fast for the queue ever to fill. */
const MAX_TAKEN_MESSAGES_PER_TURN = 100;

/** All that the controller knows. It survives `JSON.stringify`. */
export interface ReflexState {
  sequence: number;
  /** Each speaker's highest `seq`, least recently heard first. */
  marks: { speaker: string; seq: number; device: boolean }[];
  /** The first is the current turn's. The others wait, in order. */
  tasks: Task[];
  /** Those that have made way for others while a call of theirs is under review. */
  aside?: Task[];
  withStaff?: boolean;
  /** The agent's unanswered questions, and whether each was also its last bubble to that speaker. */
  questions: { speaker: string; at: number; last: boolean }[];
  /** Whom the agent last spoke to, for as long as nobody else has spoken since. */
  answered?: { speaker: string; at: number };
  reactionsGiven: Partial<Record<Reaction, number>>;
}

export function initialState(): ReflexState {
  return { sequence: 0, marks: [], tasks: [], questions: [], reactionsGiven: {} };
}

export function queued({ tasks }: ReflexState): number {
  return tasks.reduce((sum, task) => sum + untaken(task), 0);
}

/** Whether one more message from the speaker would overflow. */
export function hasNoRoomFor(state: ReflexState, speaker: string, queueDepth: number): boolean {
  const task = taskOf(state, speaker);
  // The queue waits behind the approval, so there is always room for one message that may answer it.
  const mayAnswer = task?.awaitingApproval === true && untaken(task) === 0;
  const crowded = queued(state) >= queueDepth && !mayAnswer;
  return crowded || (task?.taken ?? 0) >= MAX_TAKEN_MESSAGES_PER_TURN;
}

/** The speaker's live task. With no speaker, the first live one. */
export function taskOf({ tasks }: ReflexState, speaker: string | undefined): Task | undefined {
  return tasks.find((task) => !task.stopped && (speaker === undefined || task.speaker === speaker));
}

/** The task of every turn that has not ended, whether it is current, waiting or aside. */
export function openTasks({ tasks, aside = [] }: ReflexState): Task[] {
  return [...tasks, ...aside];
}

/** The speaker's live tasks that are aside. With no speaker, anyone's. */
export function asideOf({ aside = [] }: ReflexState, speaker: string | undefined): Task[] {
  return aside.filter((task) => !task.stopped && (speaker === undefined || task.speaker === speaker));
}

const fromDevice = (event: ReflexEvent): boolean => event.type !== 'message' && event.device === true;

/** A device can name any speaker, so its numbers must not be able to make that person's "stop" stale. */
export function isStale({ marks }: ReflexState, event: ReflexEvent): boolean {
  const { speaker = GUEST, seq = Infinity } = event;
  return marks.some(
    (mark) => mark.speaker === speaker && seq <= mark.seq && (!mark.device || fromDevice(event)),
  );
}

/** Records the event's `seq`, so that a later event with the same or a lower one is stale. */
export function raiseMark(state: ReflexState, event: ReflexEvent): void {
  const { speaker = GUEST, seq } = event;
  if (seq === undefined) return;
  const device = fromDevice(event);
  const others = state.marks.filter((mark) => mark.speaker !== speaker || mark.device !== device);
  state.marks = [...others, { speaker, seq, device }].slice(-MAX_SPEAKERS_TRACKED);
}

export function questionTo(
  { questions }: ReflexState,
  speaker: string,
): ReflexState['questions'][0] | undefined {
  return questions.find((question) => question.speaker === speaker);
}

export function dropQuestion(state: ReflexState, speaker: string): void {
  state.questions = state.questions.filter((question) => question.speaker !== speaker);
}

/** Once the talk has moved on, a message is no longer a follow-up to the agent's last answer. */
export function noteTalk(state: ReflexState, { speaker, sideTalk }: MessageEvent): void {
  if (state.answered?.speaker !== speaker || sideTalk === 'to_another') delete state.answered;
}

function noteBubble(state: ReflexState, speaker: string, asks: boolean, now: number): void {
  state.answered = { speaker, at: now };
  const earlier = questionTo(state, speaker);
  if (earlier) earlier.last = false;
  if (!asks) return;
  dropQuestion(state, speaker);
  state.questions = [...state.questions, { speaker, at: now, last: true }].slice(-MAX_SPEAKERS_TRACKED);
}

/** Records what the deliberative lane reports. */
export function observe(state: ReflexState, progress: Progress, now: number): void {
  if ('turnId' in progress) return observeAside(state, progress, now);
  const [task] = state.tasks;
  if (!task) return;
  switch (progress.type) {
    case 'handoff_taken':
      task.taken += untaken(task);
      break;
    case 'work_started':
      task.work.push({ ...progress.unit });
      if (progress.unit.kind === 'skill') task.quietSince ??= now;
      break;
    case 'work_finished':
      task.work = task.work.filter(({ id }) => id !== progress.id);
      break;
    case 'bubble_sent':
      task.fillerAt = null;
      task.answering = true;
      breakSilence(task, now);
      noteBubble(state, task.speaker, progress.question, now);
      break;
    case 'approval':
      task.awaitingApproval = progress.pending;
      if (progress.pending && progress.review) task.underReview = true;
      if (!progress.pending && task.underReview) endReview(task, now);
      if (!progress.pending) dropQuestion(state, task.speaker);
      break;
    case 'set_aside':
      // An interrupt is for the words being spoken now. A pause lasts until its speaker goes on.
      task.holds.interrupt = task.fillerAt = null;
      task.work = [];
      state.aside = [...(state.aside ?? []), ...state.tasks.splice(0, 1)];
      break;
    case 'turn_failing':
      stopTask(task, 'failure');
      break;
    case 'turn_ended':
      state.tasks.shift();
      break;
    case 'restarted':
      task.work = [];
      task.quietSince = undefined;
      for (const each of state.tasks) each.fillerAt = null;
      break;
  }
}

function observeAside(
  state: ReflexState,
  { type, turnId }: Extract<Progress, { turnId: string }>,
  now: number,
): void {
  const task = state.aside?.find((each) => each.turnId === turnId);
  if (!task) return;
  if (type === 'aside_told') {
    state.answered = { speaker: task.speaker, at: now };
    return;
  }
  endReview(task, now);
  task.settledAt = type === 'aside_settled' ? now : undefined;
  if (type === 'aside_settled') return;
  state.aside = state.aside?.filter((other) => other !== task);
  if (state.aside?.length === 0) delete state.aside;
  if (type === 'aside_resumed') state.tasks.unshift(task);
}
