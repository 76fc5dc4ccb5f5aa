import type { Sentences } from '../../config/sentences';
import { abortWith } from '../runtime/abort-with';
import { Alarm, type Clock, within } from '../runtime/clock';
import { causeOf } from '../runtime/log';
import { shorten } from '../runtime/shorten';
import { boundedResult } from '../skills/bounded-result';
import type { SkillContext, SkillResult } from '../skills/skill';

const MAX_CAUSE_CHARS = 200;
/** Progress keeps a call alive for no longer than this. */
export const MAX_EXTENDED_MS = 1_800_000;

export interface Supervision {
  readonly skillId: string;
  readonly write: boolean;
  readonly sentences: Sentences;
  readonly stopSignal: AbortSignal;
  /** Aborts a read whose result nobody wants, with no wait for it to end. */
  readonly unwanted?: AbortSignal;
  /** The longest that the skill may go with neither a result nor progress. */
  readonly timeoutMs: number;
  readonly graceMs: number;
}

export interface Execution {
  readonly result: SkillResult;
  /** For a skill that ignored its abort signal: the result that it still gives, if it ever does. */
  readonly late?: Promise<SkillResult | null>;
}

/** Starts a skill at once, and yields a result of bounded size in bounded time, whatever the skill does. */
export async function supervise(
  clock: Clock,
  { skillId, write, sentences, stopSignal, unwanted, timeoutMs, graceMs }: Supervision,
  run: (controls: Pick<SkillContext, 'signal' | 'progress'>) => Promise<SkillResult>,
): Promise<Execution> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const aborted = new Promise<null>((resolve) =>
    controller.signal.addEventListener('abort', () => resolve(null)),
  );
  const deadline = new Alarm(clock, abort);
  deadline.set(clock.now() + timeoutMs);
  const latest = clock.now() + Math.max(timeoutMs, MAX_EXTENDED_MS);
  let waiting = true;
  const progress = (): void => {
    if (waiting) deadline.set(Math.min(clock.now() + timeoutMs, latest));
  };
  stopSignal.addEventListener('abort', abort);
  const unlink = unwanted && abortWith(controller, unwanted);

  const attempt = async (): Promise<SkillResult> =>
    boundedResult(skillId, await run({ signal: controller.signal, progress }));
  // A skill that throws because it was aborted may already have had its effect.
  const running = attempt().catch((error: unknown) =>
    controller.signal.aborted ? null : resultOfThrow(skillId, write, error, sentences),
  );
  const inTime = await Promise.race([running, aborted]);
  waiting = false;
  deadline.set(null);
  stopSignal.removeEventListener('abort', abort);
  unlink?.();
  if (!inTime && !write && unwanted?.aborted && !stopSignal.aborted)
    return { result: { status: 'failed', summary: `${skillId} was given up: it was not needed.` } };

  const unknown = stopSignal.aborted ? 'skill_stopped_unknown' : 'skill_timeout_unknown';
  const result = inTime ?? (await within(clock, graceMs, running));
  if (result) return { result };
  if (!write && !stopSignal.aborted)
    return { result: { status: 'failed', summary: sentences.say('skill_timeout', { skill: skillId }) } };
  return {
    result: { status: 'unknown', summary: sentences.say(unknown, { skill: skillId }) },
    late: result === null ? undefined : running,
  };
}

/** A write can throw after it has taken effect, as when the connection drops before the answer comes. */
function resultOfThrow(skill: string, write: boolean, error: unknown, sentences: Sentences): SkillResult {
  const cause = shortCause(error, sentences);
  return write
    ? { status: 'unknown', summary: sentences.say('skill_error_unknown', { skill, cause }) }
    : { status: 'failed', summary: sentences.say('skill_failed', { skill, cause }) };
}

function shortCause(error: unknown, sentences: Sentences): string {
  try {
    return shorten(causeOf(error), MAX_CAUSE_CHARS, sentences).toWellFormed();
  } catch {
    // Anything can be thrown, and not everything can be made into text.
    return sentences.say('skill_no_cause');
  }
}
