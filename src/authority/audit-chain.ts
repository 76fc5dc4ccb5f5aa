import { Injectable } from '@nestjs/common';
import { Clock, sleep } from '../runtime/clock';
import type { Policy, SkillResult } from '../skills/skill';
import { Database, type Write } from '../store/database';
import { sha256 } from './fingerprint';

const GENESIS = '0'.repeat(64);
const ENTRIES_PER_VERIFY_STEP = 500;

/** Arguments appear only as a hash, so that erasing a conversation leaves the chain whole. */
export interface AuditedCall {
  readonly conversation_id: string;
  readonly turn_id: string | null;
  readonly speaker: string | null;
  readonly call_id: string;
  readonly skill_id: string;
  readonly arguments_hash: string;
}

/** What a call was decided by. */
export interface Grounds {
  readonly policy?: Policy;
  readonly rule?: string;
  readonly approval_id?: string;
  readonly approved_by?: string;
  readonly denied_by?: string;
  /** Kept only when staff answered: the chain cannot be erased, so it must not hold what the person wrote. */
  readonly answer_reason?: string;
}

export type AuditEntry =
  | (AuditedCall & Grounds & { kind: 'grant' })
  | (AuditedCall & Grounds & { kind: 'refusal'; reason: string })
  | (AuditedCall & { kind: 'outcome'; status: SkillResult['status'] })
  | { kind: 'erasure'; conversation_id: string };

export interface AuditQuery {
  readonly after: number;
  /** With this, the newest come first. */
  readonly before?: number;
  readonly limit: number;
  readonly conversationId?: string;
  readonly from?: number;
  readonly to?: number;
}

export type ChainedEntry = { position: number; hash: string } & (
  (AuditEntry & { at: string }) | { kind: 'unreadable' }
);

export type Verification =
  | { valid: true; entries: number; head: string }
  | { valid: false; entries: number; first_bad_entry: number; reason: string };

interface Row {
  readonly position: number;
  readonly at: number;
  readonly conversation_id: string;
  readonly entry: string;
}

/** Each entry's hash covers every stored column and the hash before it. */
function link(previous: string, { position, at, conversation_id, entry }: Row): string {
  return sha256(JSON.stringify([previous, position, at, conversation_id, entry]));
}

/** Does not throw on a damaged entry, so that an admin can still read the entries around it. */
function present({ position, at, conversation_id, entry, hash }: Row & { hash: string }): ChainedEntry {
  try {
    const fields = { conversation_id, ...JSON.parse(entry) } as AuditEntry;
    return { position, at: new Date(at).toISOString(), ...fields, hash };
  } catch {
    return { position, kind: 'unreadable', hash };
  }
}

@Injectable()
export class AuditChain {
  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {}

  /** The write that appends the entry, for the transaction that it must be part of. */
  append({ conversation_id, ...fields }: AuditEntry): Write {
    // The database would replace a lone surrogate, and the entry's hash would then never match.
    const id = conversation_id.toWellFormed();
    const columns = { at: this.clock.now(), conversation_id: id, entry: JSON.stringify(fields) };
    return async (tx) => {
      await this.db.lock(tx, 'audit');
      const head = await tx
        .selectFrom('audit')
        .select(['position', 'hash'])
        .orderBy('position', 'desc')
        .limit(1)
        .executeTakeFirst();
      const row = { position: (head?.position ?? 0) + 1, ...columns };
      await tx
        .insertInto('audit')
        .values({ ...row, hash: link(head?.hash ?? GENESIS, row) })
        .execute();
    };
  }

  async appendAlone(entry: AuditEntry): Promise<void> {
    await this.db.transaction().execute(this.append(entry));
  }

  async page({ after, before, limit, conversationId, from, to }: AuditQuery): Promise<ChainedEntry[]> {
    let query = this.db.selectFrom('audit').selectAll().where('position', '>', after);
    if (conversationId !== undefined) query = query.where('conversation_id', '=', conversationId);
    if (from !== undefined) query = query.where('at', '>=', from);
    if (to !== undefined) query = query.where('at', '<', to);
    if (before !== undefined) query = query.where('position', '<', before);
    const rows = await query
      .orderBy('position', before === undefined ? 'asc' : 'desc')
      .limit(limit)
      .execute();
    return rows.map(present);
  }

  /** In the result, `entries` counts those that passed. */
  async verify(): Promise<Verification> {
    let [entries, head] = [0, GENESIS];
    for (;;) {
      const all = this.db.selectFrom('audit').selectAll().orderBy('position').limit(ENTRIES_PER_VERIFY_STEP);
      const rows = await (entries > 0 ? all.where('position', '>', entries) : all).execute();
      for (const row of rows) {
        const missing = row.position !== entries + 1;
        if (missing || row.hash !== link(head, row)) {
          const reason = missing ? 'It is missing.' : 'It was edited or moved: its hash does not match.';
          return { valid: false, entries, first_bad_entry: entries + 1, reason };
        }
        [entries, head] = [row.position, row.hash];
      }
      if (rows.length < ENTRIES_PER_VERIFY_STEP) return { valid: true, entries, head };
      // A long chain must not keep the reflex lane waiting.
      await sleep(this.clock, 0);
    }
  }
}
