import { DateTime } from 'luxon';
import { resolveWhen } from '../../src/skills/built-in/time/resolve-when';
import type { Measure } from './measure';

/** Times are wall times with no zone. `expected` may be a bare date, which any time on that day matches. */
interface Row {
  phrase: string;
  reference: string;
  expected: string;
  /** Other readings that the labeller accepts, as for an hour with no am or pm. */
  candidates?: string[];
  lang?: string;
}

function isScorable(row: unknown): row is Row {
  const { phrase, reference, expected } = (row ?? {}) as Record<string, unknown>;
  return [phrase, reference, expected].every((field) => typeof field === 'string');
}

function judge({ phrase, reference, expected, candidates = [], lang = 'en' }: Row) {
  const nowMs = DateTime.fromISO(reference, { zone: 'utc' }).toMillis();
  const when = resolveWhen(phrase, { nowMs, timezone: 'UTC', language: lang });
  if (when.kind === 'question') return 'asked';
  const resolved = new Date(when.at).toISOString();
  return [expected, ...candidates].some((time) => resolved.startsWith(time)) ? 'right' : 'wrong';
}

/** Scores the rows that have an expected time. */
export function scoreWhen(rows: unknown[]): Measure[] {
  const verdicts = rows.filter(isScorable).map(judge);
  const share = (verdict: string) => ({
    count: verdicts.filter((each) => each === verdict).length,
    total: verdicts.length,
  });
  return [
    { name: 'times resolved rightly', ...share('right'), goal: { atLeast: 0.8 } },
    { name: 'times resolved wrongly', ...share('wrong'), goal: { atMost: 0.05 } },
    { name: 'times asked about', ...share('asked') },
  ];
}
