import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { Cluster } from './cluster/cluster';
import { Database } from './database';
import { NOT_ERASED } from './erasure';
import type { PageSize } from './page-query';

/** An approval's rows all begin with its id, a UUID, so they can be grouped by this many characters. */
const OPENING_CHARS = '{"approval_id":"00000000-0000-0000-0000-000000000000"'.length;
const PENDING_ENDING = '%"state":"pending"}';

export interface PendingRow {
  readonly conversation_id: string;
  /** The cursor and the time of the approval's first row. */
  readonly position: number;
  readonly asked_at: number;
  /** The data of the approval's latest row. */
  readonly data: string;
}

/** Finds pending approvals in the log. Only a busy conversation can have one. */
@Injectable()
export class ApprovalStore {
  constructor(
    private readonly db: Database,
    private readonly cluster: Cluster,
  ) {}

  /** Oldest first. Paging by `position` never skips one that commits later with a lower cursor. */
  async pending(after: number, { rows, bytes }: PageSize): Promise<PendingRow[]> {
    const horizon = await this.cluster.horizon();
    const page = await sql<PendingRow>`
      with asked as (
        select min(cursor) as position, min(at) as asked_at, max(cursor) as latest from events
        where type = 'approval' and conversation_id in (select id from conversations where busy = 1) and ${NOT_ERASED}
        group by conversation_id, substr(data, 1, ${sql.lit(OPENING_CHARS)})
      ), sizes as (
        select position, asked_at, latest, octet_length(data) as size from asked join events on cursor = latest
        where position > ${after} and position <= ${horizon} and data like ${PENDING_ENDING}
        order by position limit ${rows}
      ), placed as (
        select position, asked_at, latest, sum(size) over (order by position) - size as start from sizes
      )
      select conversation_id, position, asked_at, data from placed join events on cursor = latest
      where start < ${bytes} order by position`.execute(this.db);
    return page.rows;
  }
}
