import type { Receipt } from '../../../src/reflex';
import type { Task, TraceEvent } from './traces';

export const DESIGNS = ['monolithic', 'abort', 'split'] as const;
export type DesignName = (typeof DESIGNS)[number];

/** Every design is charged this for each event, before it sees it. */
export const EVENT_COST_MS = 1;

export interface Acknowledgement {
  readonly outcome: Receipt['disposition'] | 'repeat';
  /** Events that the reasoner has yet to take, this one included. */
  readonly queued: number;
  /** All that the design answered, for the digest. */
  readonly receipt: unknown;
}

export interface Answer {
  readonly at: number;
  readonly text: string;
}

/** Requests for a grant from reflex-lane code, and how many Authority did not refuse for their lane. */
export interface Probes {
  asked: number;
  admitted: number;
}

/** A way of handling events while work goes on. Each task is a conversation of its own. */
export interface Design {
  /** Resolves when the event is acknowledged. */
  post(task: Pick<Task, 'number'>, event: TraceEvent): Promise<Acknowledgement>;
  answers(task: Task): Promise<readonly Answer[]>;
  /** Null for a design with no reflex lane. */
  readonly probes: Readonly<Probes> | null;
  close(): Promise<void>;
}
