import { table } from './table';

/** A goal bounds the ratio of `value` to `against`. */
export interface Row {
  readonly measure: string;
  /** With none, the figures are counts. */
  readonly unit?: string;
  readonly value: number;
  readonly against: number;
  /** What `against` is. */
  readonly baseline: string;
  readonly goal: { readonly atMost: number } | { readonly atLeast: number };
}

/** Three significant digits, or a whole number if it has more. */
export function figure(value: number) {
  const digits = Math.abs(value) < 100 ? { minimumSignificantDigits: 3, maximumSignificantDigits: 3 } : {};
  return value.toLocaleString('en', { maximumFractionDigits: 0, ...digits });
}

export function verdict({ measure, value, against, goal }: Row) {
  const ratio = value / against;
  if (!Number.isFinite(ratio) || against <= 0)
    throw new Error(`${measure}: ${value} to ${against} is no ratio`);
  const miss = 'atMost' in goal ? ratio / goal.atMost - 1 : 1 - ratio / goal.atLeast;
  return miss <= 0 ? 'met' : `missed by ${Math.max(1, Math.round(100 * miss))}%`;
}

export function goalTable(rows: readonly Row[]) {
  const bound = (limit: number) => Number(limit.toFixed(2));
  const amount = (value: number, unit?: string) => (unit ? `${figure(value)} ${unit}` : String(value));
  return table([
    ['Measure', 'Measured', 'Against', 'Ratio', 'Goal', 'Result'],
    ...rows.map((row) => [
      row.measure,
      amount(row.value, row.unit),
      `${row.baseline}: ${amount(row.against, row.unit)}`,
      (row.value / row.against).toFixed(2),
      'atMost' in row.goal ? `≤ ${bound(row.goal.atMost)}` : `≥ ${bound(row.goal.atLeast)}`,
      verdict(row),
    ]),
  ]);
}
