import type { ChainedEntry } from '../authority/audit-chain';
import type { ReplayRecord } from '../conversation/state/journal';
import { parseStored } from '../runtime/stored-json';
import { INPUT_ROW, type StoredEvent } from '../store/conversation-store';

/** What the public log leaves out. Its `cursor` places it among that log's events; `unit` counts within a turn. */
export type Step = { readonly cursor: number; readonly at: string } & (
  | { readonly type: 'work_started'; readonly unit: number; readonly kind: 'model' | 'skill'; label?: string }
  | { readonly type: 'work_finished'; readonly unit: number }
  | { readonly type: 'restarted' | 'turn_failing' }
);

export type Verdict = Extract<ChainedEntry, { kind: 'grant' | 'refusal' }>;

export interface Trace {
  readonly steps: readonly Step[];
  readonly verdicts: readonly Verdict[];
  /** The next page's `after`: a place in the log and one in the audit chain. */
  readonly cursor: string;
  /** There may be another page already, even if this one is empty. */
  readonly more: boolean;
  /** The server's time, for drawing work that is still running. */
  readonly now: string;
}

export function stepsOf(rows: readonly StoredEvent[]): Step[] {
  return rows.flatMap(({ cursor, at, type, data }): Step | [] => {
    if (type !== INPUT_ROW) return [];
    const record = parseStored(data) as ReplayRecord | undefined;
    const place = { cursor, at: new Date(at).toISOString() };
    switch (record?.type) {
      case 'work_started': {
        const { id, kind, label } = record.unit;
        return { ...place, type: record.type, unit: id, kind, label };
      }
      case 'work_finished':
        return { ...place, type: record.type, unit: record.id };
      case 'restarted':
      case 'turn_failing':
        return { ...place, type: record.type };
      default:
        return [];
    }
  });
}

export function verdictsOf(entries: readonly ChainedEntry[]): Verdict[] {
  return entries.filter((entry) => entry.kind === 'grant' || entry.kind === 'refusal');
}
