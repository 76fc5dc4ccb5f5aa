import { DateTime } from 'luxon';
import { resolveWhen } from '../../src/skills/built-in/time/resolve-when';
import type { Measure } from './measure';

/** A line of when.jsonl. Times are ISO 8601 with no zone. `expected` may be a bare date, which any time on that day matches. */
interface Row {
  phrase: string;
  reference: string;
  expected: string;
  /** Other readings that the labeller accepts, as for an hour with no am or pm. */
  candidates?: string[];
  lang?: string;
}

/** Gives the row, or the reason to leave it out. */
export function checkWhen(row: Record<string, unknown>): Record<string, unknown> | string {
  const isTime = (value: unknown) =>
    typeof value === 'string' && /^\d{4}-\d\d-\d\d(T|$)/.test(value) && !Number.isNaN(Date.parse(value));
  if (typeof row.phrase !== 'string') return 'has no "phrase"';
  if (!isTime(row.reference)) return 'needs a "reference" such as 2027-02-04T13:00:00';
  if (row.expected != null && typeof row.expected !== 'string') return 'has an "expected" that is not a text';
  if (row.candidates !== undefined && !Array.isArray(row.candidates))
    return 'has "candidates" that are not a list';
  return row;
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
