import type { MessageEvent, ReflexEvent, ReflexLimits } from './inputs';
import { isForAgent } from './interpret';
import type { Action, Handoff, Receipt } from './outputs';
import type { Reaction } from './reading';
import { type ReflexState, asideOf, dropQuestion, hasNoRoomFor, taskOf } from './state';
import {
  type Holder,
  type Task,
  addMessage,
  cancelWork,
  handoffOf,
  liftHolds,
  noteInterruption,
  openTask,
  placeHold,
  stopTask,
  untaken,
} from './task';

/** What an event did to the state, from which the controller makes its receipt. */
export interface Effect {
  readonly disposition?: Receipt['disposition'];
  readonly actions?: readonly Action[];
  readonly task?: Task;
  readonly reaction?: Reaction;
  readonly cancelledWorkUnits?: number;
  readonly dropped?: readonly Handoff[];
}

/** Changes the state for an event that has been interpreted as `readAs`. */
export function applyEvent(
  state: ReflexState,
  limits: ReflexLimits,
  event: ReflexEvent,
  readAs: ReflexEvent['type'],
  now: number,
): Effect {
  const inWords = event.type === 'message';
  if (inWords && readAs === 'message') return forward(state, limits, event, now);
  const task = taskOf(state, event.speaker);
  const device = !inWords && event.device === true;
  const speaks = inWords || limits.reactions !== 'off';

  switch (readAs) {
    case 'cancel':
      return cancel(state, event, speaks);
    case 'pause': {
      if (inWords && !event.untold && !isForAgent(state, event, now)) return {};
      for (const each of asideOf(state, event.speaker)) placeHold(each, 'pause', { device }, now);
      const reaction = inWords || (speaks && !task?.holds.pause) ? 'pause' : undefined;
      if (!task) return { actions: ['acknowledge'], reaction };
      return {
        ...hold(state, task, 'pause', { device }, now),
        actions: ['acknowledge', 'pause_output'],
        reaction,
      };
    }
    case 'interrupt':
      return task ? hold(state, task, 'interrupt', { device, lasting: !inWords && event.lasting }, now) : {};
    case 'resume':
      for (const each of asideOf(state, event.speaker)) liftHolds(each, ['pause'], device);
      return task && liftHolds(task, ['pause', 'interrupt'], device)
        ? { task, actions: ['resume_output'] }
        : {};
    case 'backchannel': {
      if (state.tasks.length === 0) return {};
      const freed = task && liftHolds(task, ['interrupt'], device);
      const reaction = inWords && event.reading.presence ? 'filler' : undefined;
      return { task, actions: freed ? ['backchannel', 'resume_output'] : ['backchannel'], reaction };
    }
    case 'message':
    case 'delivered':
      return {};
  }
}

/** A task whose turn has started stays in the state until the turn ends. A waiting task is dropped at once. */
export function stopTasks(
  state: ReflexState,
  tasks: readonly Task[],
  cause: 'cancel' | 'pause_timeout',
): Effect {
  let cancelledWorkUnits = 0;
  for (const task of tasks) {
    stopTask(task, cause);
    noteInterruption(task, state.sequence, cause);
    cancelledWorkUnits += cancelWork(task, ['model', 'skill']);
    dropQuestion(state, task.speaker);
  }
  const dropped = tasks.filter((task) => state.tasks.indexOf(task) > 0);
  state.tasks = state.tasks.filter((task) => !dropped.includes(task));
  return { task: tasks[0], cancelledWorkUnits, dropped: dropped.map(handoffOf) };
}

function forward(state: ReflexState, limits: ReflexLimits, event: MessageEvent, now: number): Effect {
  if (!isForAgent(state, event, now)) return {};
  if (hasNoRoomFor(state, event.speaker, limits.queueDepth)) return { disposition: 'overflow' };
  if (event.reading.control !== 'pause')
    for (const each of asideOf(state, event.speaker)) liftHolds(each, ['pause']);
  if (state.withStaff) return {};
  let task = taskOf(state, event.speaker);
  if (!task) {
    task = openTask(event.speaker, state.sequence, now);
    state.tasks.push(task);
  }
  const merged = untaken(task) > 0;
  addMessage(task, event, state.sequence);
  dropQuestion(state, event.speaker);
  const acknowledges = !merged && !task.awaitingApproval;
  const freed = liftHolds(task, ['pause', 'interrupt']);
  return {
    task,
    disposition: merged ? 'coalesced' : 'accepted',
    actions: [
      ...(acknowledges ? (['acknowledge'] as const) : []),
      ...(freed ? (['resume_output'] as const) : []),
      'forward_to_reasoner',
    ],
    reaction: react(task, limits, event, acknowledges, now),
    // Running skills finish, and their results are kept.
    cancelledWorkUnits: cancelWork(task, ['model']),
  };
}

/** The reaction to give now, if any. When the tone is unclear, it schedules a filler instead. */
function react(
  task: Task,
  { reactions, fillerAfterMs }: ReflexLimits,
  { reading: { tone, control } }: MessageEvent,
  atOnce: boolean,
  now: number,
): Reaction | undefined {
  const oneResponse = task.pace === 'single' || task.pace === 'together';
  if (task.reacted || task.awaitingApproval || oneResponse) return undefined;
  if (reactions === 'off' || control !== 'message' || tone === 'greeting' || tone === 'thanks')
    return undefined;
  if (atOnce && (tone === 'request' || (tone !== 'neutral' && reactions === 'all'))) return tone;
  task.fillerAt ??= now + fillerAfterMs;
  return undefined;
}

function hold(state: ReflexState, task: Task, kind: 'pause' | 'interrupt', by: Holder, now: number): Effect {
  const repeated = task.holds[kind] !== null;
  if (!repeated) noteInterruption(task, state.sequence, kind);
  placeHold(task, kind, by, now);
  return { task, actions: ['pause_output'], disposition: repeated ? 'coalesced' : 'accepted' };
}

function cancel(state: ReflexState, { type, speaker, untold }: ReflexEvent, speaks: boolean): Effect {
  const own = state.tasks.filter((task) => speaker === undefined || task.speaker === speaker);
  const live = own.filter((task) => !task.stopped);
  // If there is newer work or an unshown answer, the cancel is about that, and a pending review stays.
  // A call whose review has ended is always stopped, since it is free to run.
  const hasNewer = live.length > 0 || untold;
  const aside = asideOf(state, speaker).filter((task) => !hasNewer || !task.underReview);
  if (hasNewer || aside.length > 0) {
    return {
      ...stopTasks(state, [...live, ...aside], 'cancel'),
      actions: ['acknowledge', 'request_cancel'],
      reaction: speaks ? 'cancel' : undefined,
    };
  }
  if (own.length === 0) return {};
  const reaction = type === 'message' ? 'cancel' : undefined;
  return { task: own[0], disposition: 'coalesced', actions: ['acknowledge'], reaction };
}
