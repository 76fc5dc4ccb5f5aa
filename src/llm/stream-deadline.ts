import type { ModelSettings } from '../../config/settings/model';
import { Alarm, type Clock } from '../runtime/clock';
import { type Failure, broken, unreachable } from './failure';
import type { StreamedReply } from './streamed-reply';

/** The longest that one response may last, however steadily tokens come. */
export const MAX_STREAM_MS = 600_000;
/** Waiting for the stream's end after its finish reason lets the connection be used again. */
export const MAX_WAIT_FOR_END_MS = 1000;

/** How many times `MODEL_FIRST_TOKEN_TIMEOUT_MS` a server is given that is known to hold a tool call back. */
const WHOLE_CALL_PATIENCE = 3;

/** `maybe`: tools are on offer, and some servers send nothing of a call until the model has written all of it. */
export type HoldsCalls = 'no' | 'maybe' | 'yes';

/** The deadlines of one response. Only tokens count as progress: headers, comments and empty chunks do not. */
export class StreamDeadline {
  /** Set when a deadline has passed. */
  missed: Failure | undefined;
  private readonly alarm: Alarm;
  private readonly limit: number;
  private readonly firstWaitMs: number;
  private due: number;
  private outputChars = 0;
  private finished = false;

  constructor(
    private readonly settings: ModelSettings,
    private readonly clock: Clock,
    private readonly holdsCalls: HoldsCalls,
    onMissed: () => void,
  ) {
    this.firstWaitMs = settings.firstTokenTimeoutMs * (holdsCalls === 'yes' ? WHOLE_CALL_PATIENCE : 1);
    this.limit = clock.now() + Math.max(MAX_STREAM_MS, this.firstWaitMs);
    this.due = clock.now() + this.firstWaitMs;
    this.alarm = new Alarm(clock, () => {
      if (clock.now() < this.due) this.alarm.set(this.due);
      else {
        this.missed = this.failure();
        onMissed();
      }
    });
    this.alarm.set(this.due);
  }

  /** Call after each chunk. */
  follow({ outputChars, finishReason }: StreamedReply): void {
    const finished = finishReason !== '';
    if (outputChars === this.outputChars && finished === this.finished) return;
    this.outputChars = outputChars;
    this.finished = finished;
    const idleMs = Math.max(this.settings.idleTimeoutMs, this.holdsCalls === 'no' ? 0 : this.firstWaitMs);
    const due = Math.min(this.limit, this.clock.now() + (finished ? MAX_WAIT_FOR_END_MS : idleMs));
    // A later deadline is picked up when the alarm rings, which saves setting a timer for every token.
    if (due < this.due) this.alarm.set(due);
    this.due = due;
  }

  stop(): void {
    this.alarm.set(null);
  }

  private failure(): Failure {
    const { firstTokenTimeoutMs, idleTimeoutMs } = this.settings;
    if (this.outputChars === 0) {
      return unreachable(`No first token came within MODEL_FIRST_TOKEN_TIMEOUT_MS (${firstTokenTimeoutMs}).`);
    }
    if (this.due === this.limit) return broken(`The model was still writing after ${MAX_STREAM_MS} ms.`);
    if (this.holdsCalls !== 'no' && this.firstWaitMs > idleTimeoutMs) {
      return broken(`The plan stalled for MODEL_FIRST_TOKEN_TIMEOUT_MS (${firstTokenTimeoutMs}).`);
    }
    return broken(`The stream stalled for MODEL_IDLE_TIMEOUT_MS (${idleTimeoutMs}).`);
  }
}
