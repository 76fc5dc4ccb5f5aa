import type { ReflexLimits } from './inputs';
import { type Task, isHeld } from './task';

/** After this many in one turn, each wait is twice the one before. */
const SIGNS_AT_AN_EVEN_RATE = 3;

/** When a running skill's silence is next to be broken; `Infinity` for never. */
export function signOfLifeDue(task: Task, limits: ReflexLimits): number {
  const { quietSince = Infinity, signsOfLife = 0 } = task;
  if (!runsSkill(task) || isHeld(task) || !givesSigns(task, limits)) return Infinity;
  const doublings = Math.max(0, signsOfLife + 1 - SIGNS_AT_AN_EVEN_RATE);
  return quietSince + (limits.progressEveryMs ?? 0) * 2 ** doublings;
}

/** Whether "are you still there?" is about a wait, and so gets an answer at once instead of steering. */
export function keepsThemWaiting(task: Task, limits: ReflexLimits): boolean {
  const waiting = runsSkill(task) || (task.reacted && !task.answering);
  return waiting && !task.holds.pause && givesSigns(task, limits);
}

/** The agent has said something. */
export function breakSilence(task: Task, now: number): void {
  task.quietSince = runsSkill(task) ? now : undefined;
}

function runsSkill({ work }: Task): boolean {
  return work.some(({ kind }) => kind === 'skill');
}

function givesSigns(task: Task, { progressEveryMs, reactions }: ReflexLimits): boolean {
  const live = task.pace === 'timed' || task.pace === 'delivered' || task.spokenStream === true;
  return Boolean(progressEveryMs) && reactions !== 'off' && live && !task.stopped && !task.awaitingApproval;
}
