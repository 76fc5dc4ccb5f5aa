import { ApiProperty } from '@nestjs/swagger';
import type { ChainedEntry } from '../authority/audit-chain';
import type { ReplayRecord } from '../conversation/state/journal';
import { AuditEntryDto } from '../edge/admin.dto';
import { ANY_OBJECT, ApiTime } from '../edge/openapi';
import { parseStored } from '../runtime/stored-json';
import { INPUT_ROW, type StoredEvent } from '../store/conversation-store';

/** What the public log leaves out. Its `cursor` places it among that log's events; `unit` counts within a turn. */
export type Step = { readonly cursor: number; readonly at: string } & (
  | { readonly type: 'work_started'; readonly unit: number; readonly kind: 'model' | 'skill'; label?: string }
  | { readonly type: 'work_finished'; readonly unit: number }
  | { readonly type: 'restarted' | 'turn_failing' }
);

export type Verdict = Extract<ChainedEntry, { kind: 'grant' | 'refusal' }>;

export class Trace {
  @ApiProperty({
    type: 'array',
    items: ANY_OBJECT,
    description:
      '`work_started` (`unit`, `kind`, `label`), `work_finished` (`unit`), `turn_failing` or `restarted`. Each has a `cursor` of the log, and none has message text.',
  })
  steps!: readonly Step[];
  @ApiProperty({ type: [AuditEntryDto] }) verdicts!: readonly Verdict[];
  @ApiProperty({ description: 'The next `after`: a place in the log and in the audit chain.' })
  cursor!: string;
  @ApiProperty({ description: 'There may be another page, even if this one is empty.' }) more!: boolean;
  @ApiTime({ description: "The server's time, for drawing work that is still running." }) now!: string;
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
