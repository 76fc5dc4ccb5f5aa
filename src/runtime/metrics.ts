import { Counter, Gauge, Histogram, Registry } from 'prom-client';

const PREFIX = 'twospeed_';
const REFLEX_BUCKETS_SECONDS = [0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1];
const REPLY_BUCKETS_SECONDS = [0.05, 0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 60];

const INTERRUPTIONS = ['steer', 'interrupt', 'pause', 'cancel'] as const;
export type Interruption = (typeof INTERRUPTIONS)[number];

/** A conversation with no profile has no such label. */
export function profileLabel(profile: string | undefined): { profile?: string } {
  return profile === undefined ? {} : { profile };
}

/**
 * What one application counts. Every label takes its values from a fixed set, the registered skills or the
 * profiles, never from a request or a model.
 */
export class Metrics {
  readonly registry = new Registry();

  readonly reflexLatency = this.histogram(
    'reflex_latency_seconds',
    'From an event reaching its conversation to its stored acknowledgement.',
    REFLEX_BUCKETS_SECONDS,
  );
  readonly firstBubble = this.histogram(
    'first_bubble_seconds',
    "From a turn's first message to its first reply bubble, unless it waited for a person.",
    REPLY_BUCKETS_SECONDS,
    ['profile'],
  );
  readonly lastBubble = this.histogram(
    'last_bubble_seconds',
    "From a completed turn's first message to its last reply bubble, unless it waited for a person.",
    REPLY_BUCKETS_SECONDS,
    ['profile'],
  );
  readonly modelCalls = this.histogram(
    'model_call_seconds',
    'Model calls, with their retries and their wait for a place. Time in aborted ones was wasted.',
    REPLY_BUCKETS_SECONDS,
    ['purpose', 'outcome'],
  );

  readonly receipts = this.counter('receipts_total', 'Receipts from the reflex lane.', ['disposition']);
  readonly turns = this.counter('turns_total', 'Turns that have ended.', ['state', 'profile']);
  readonly interruptions = this.counter(
    'interruptions_total',
    'Times that a person broke into a turn: with a steer (another message), an interrupt, a pause or a cancel.',
    ['kind', 'profile'],
  );
  readonly replies = this.counter(
    'replies_total',
    'Replies that could be split. The reflex path is "burst": an opener now, and the rest after it.',
    ['via', 'path', 'profile'],
  );
  readonly cancelledWork = this.counter(
    'cancelled_work_units_total',
    'Model and skill calls cut off by an event.',
  );
  readonly wastedWork = this.counter(
    'wasted_work_total',
    'Work that was begun and thrown away: a discarded_draft, a replaced_plan or a withdrawn_bubble.',
    ['kind'],
  );
  readonly tokens = this.counter(
    'model_tokens_total',
    'Tokens, as the model server reports them. It reports none for an aborted call.',
    ['purpose', 'direction'],
  );
  readonly grants = this.counter('grants_total', 'Grants that Authority has issued.', ['skill', 'policy']);
  readonly refusals = this.counter('refusals_total', 'Calls that Authority has refused.', ['reason']);
  readonly fallbacks = this.counter(
    'fallbacks_total',
    'What stood in for the model: the local_planner, a plain_answer from summaries, or an apology.',
    ['to'],
  );

  /** Starts a profile's series at zero. Otherwise `rate` would miss their first counts, and a share of none be absent. */
  addProfile(name: string | undefined): void {
    const label = profileLabel(name);
    this.firstBubble.zero(label);
    this.lastBubble.zero(label);
    for (const kind of INTERRUPTIONS) this.interruptions.inc({ kind, ...label }, 0);
    for (const state of ['completed', 'cancelled', 'failed']) this.turns.inc({ state, ...label }, 0);
    for (const via of ['timed_turn', 'edge_request'])
      for (const path of ['burst', 'together', 'single']) this.replies.inc({ via, path, ...label }, 0);
  }

  /** A gauge whose value is computed only when it is scraped. */
  gauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({ ...this.named(name, help), collect: () => gauge.set(read()) });
  }

  private counter<Label extends string = never>(
    name: string,
    help: string,
    labelNames: Label[] = [],
  ): Counter<Label> {
    return new Counter({ ...this.named(name, help), labelNames });
  }

  private histogram<Label extends string = never>(
    name: string,
    help: string,
    buckets: number[],
    labelNames: Label[] = [],
  ): Histogram<Label> {
    return new Histogram({ ...this.named(name, help), buckets, labelNames });
  }

  private named(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: PREFIX + name, help, registers: [this.registry] };
  }
}
