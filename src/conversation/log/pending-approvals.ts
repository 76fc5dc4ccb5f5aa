import { Injectable } from '@nestjs/common';
import { isRecord } from '../../runtime/shape';
import { parseStored } from '../../runtime/stored-json';
import { ApprovalStore } from '../../store/approval-store';
import type { ApprovalView } from './log-events';
import { MAX_PAGE_BYTES } from './log-feed';

export interface PendingApproval extends ApprovalView {
  readonly conversation_id: string;
  readonly asked_at: string;
}

export interface ApprovalPage {
  readonly approvals: PendingApproval[];
  readonly cursor: number;
}

/** What waits for an answer, in every conversation and on every instance. */
@Injectable()
export class PendingApprovals {
  constructor(private readonly store: ApprovalStore) {}

  /** Oldest first. A damaged row is left out. */
  async page(after: number, limit: number): Promise<ApprovalPage> {
    const rows = await this.store.pending(after, { rows: limit, bytes: MAX_PAGE_BYTES });
    const approvals = rows.flatMap(({ conversation_id, asked_at, data }) => {
      const approval = parseStored(data) as ApprovalView | undefined;
      return isRecord(approval)
        ? { conversation_id, ...approval, asked_at: new Date(asked_at).toISOString() }
        : [];
    });
    return { approvals, cursor: rows.at(-1)?.position ?? after };
  }
}
