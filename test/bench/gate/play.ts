import { VirtualClock } from '../../support/virtual-clock';
import { startBaseline } from './baseline';
import {
  type Acknowledgement,
  type Answer,
  type Design,
  type DesignName,
  EVENT_COST_MS,
  type Probes,
} from './design';
import { startSplit } from './split';
import type { Task, TraceEvent } from './traces';
import { type Unit, World } from './world';

const MAX_TIMERS_PER_TASK = 10_000;

export interface Exchange extends Acknowledgement {
  readonly event: TraceEvent;
  readonly latencyMs: number;
}

/** All that could be seen of one task from outside the design. */
export interface Observation {
  readonly task: Task;
  /** The clock's time at the request. Units and answers are in the clock's time, and events relative to this. */
  readonly startedAt: number;
  readonly exchanges: readonly Exchange[];
  readonly units: readonly Unit[];
  readonly answers: readonly Answer[];
}

export interface Run {
  readonly observations: readonly Observation[];
  readonly probes: Probes | null;
}

/** Plays the tasks one after another, in virtual time, on a new instance of the design. */
export async function play(name: DesignName, tasks: readonly Task[]): Promise<Run> {
  const clock = new VirtualClock();
  const world = new World(clock, tasks);
  const design = name === 'split' ? await startSplit(world) : startBaseline(name, world);
  try {
    const observations: Observation[] = [];
    for (const task of tasks) {
      const startedAt = clock.now();
      const exchanges = await converse(design, clock, task);
      const answers = await design.answers(task);
      observations.push({ task, startedAt, exchanges, answers, units: world.unitsOf(task) });
    }
    return { observations, probes: design.probes };
  } finally {
    await design.close();
  }
}

async function converse(design: Design, clock: VirtualClock, task: Task) {
  const startedAt = clock.now();
  const exchanges: Exchange[] = [];
  for (const event of task.events) {
    clock.after(event.at + EVENT_COST_MS, () => {
      void design.post(task, event).then((acknowledgement) => {
        exchanges.push({ ...acknowledgement, event, latencyMs: clock.now() - startedAt - event.at });
      });
    });
  }
  for (let timers = 0; await clock.step(); timers++) {
    if (timers > MAX_TIMERS_PER_TASK) throw new Error(`Task ${task.number} never ends`);
  }
  if (exchanges.length < task.events.length) throw new Error(`Task ${task.number} left an event unanswered`);
  return exchanges;
}
