import { type Clock, within } from '../runtime/clock';
import { causeOf } from '../runtime/log';
import { shorten } from '../runtime/shorten';
import type { SkillResult } from '../skills/skill';

const MAX_CAUSE_CHARS = 200;

export interface Supervision {
  readonly skillId: string;
  readonly write: boolean;
  readonly stopSignal: AbortSignal;
  readonly timeoutMs: number;
  readonly graceMs: number;
}

export interface Execution {
  readonly result: SkillResult;
  /** For a skill that ignored its abort signal: the result that it still gives, if it ever does. */
  readonly late?: Promise<SkillResult | null>;
}

/** Starts a skill at once, and yields a result in bounded time whatever the skill does. */
export async function supervise(
  clock: Clock,
  { skillId, write, stopSignal, timeoutMs, graceMs }: Supervision,
  run: (signal: AbortSignal) => Promise<SkillResult>,
): Promise<Execution> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const aborted = new Promise<null>((resolve) =>
    controller.signal.addEventListener('abort', () => resolve(null)),
  );
  const cancelDeadline = clock.after(timeoutMs, abort);
  stopSignal.addEventListener('abort', abort);

  const running = run(controller.signal).catch((error: unknown): SkillResult | null => {
    // Giving up on an abort says nothing about what had happened by then.
    if (controller.signal.aborted) return null;
    return { status: 'failed', summary: `${skillId} failed: ${shorten(causeOf(error), MAX_CAUSE_CHARS)}` };
  });
  const inTime = await Promise.race([running, aborted]);
  cancelDeadline();
  stopSignal.removeEventListener('abort', abort);

  const cause = stopSignal.aborted ? 'was stopped' : 'took too long';
  const result = inTime ?? (await within(clock, graceMs, running));
  if (result) return { result };
  if (!write && !stopSignal.aborted)
    return { result: { status: 'failed', summary: `${skillId} took too long.` } };
  return {
    result: { status: 'unknown', summary: `${skillId} ${cause}, and it is not known how far it got.` },
    late: result === null ? undefined : running,
  };
}
