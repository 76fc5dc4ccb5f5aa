import { CompiledQuery, type Kysely } from 'kysely';
import type { Commit } from '../commit';
import { PREPARED } from '../postgres';
import type { Tables } from '../tables';
import { markWriter } from './horizon';

/** A lease, and the notification that each of its transactions sends. */
export type Claim = readonly [conversationId: string, leaseNumber: number, channel: string, payload: string];

interface Checked {
  readonly forwarded: number[] | null;
  readonly cursors?: number[] | null;
}

/**
 * The statements that check a lease. Each returns the ids of the conversation's waiting forwarded commands, and throws
 * if the lease has been lost. The row lock keeps a takeover waiting until the transaction has ended.
 */
export class FencedStatements {
  private readonly checking: string;
  private readonly committing: string;

  constructor(firstCursorKey: bigint) {
    const lease = `
      select ${markWriter(firstCursorKey)}, pg_notify($3, $4),
        (select json_agg(id) from inbox where conversation_id = $1 and result is null) as forwarded
      from leases where conversation_id = $1 and number = $2 for share`;
    this.checking = PREPARED + lease;
    // Every write selects from the lease row, so nothing is written once the lease is lost.
    this.committing = `${PREPARED}
      with lease as (${lease}),
      saved as (
        insert into conversations (id, busy, updated_at, state, history) select $1, $5, $6, $7, $8 from lease
        on conflict (id) do update set
          busy = excluded.busy, updated_at = excluded.updated_at, state = excluded.state, history = excluded.history),
      patched as (
        insert into state_parts (conversation_id, number, data) select $1, $9, $10 from lease where $10::text is not null),
      added as (
        select nextval('events_cursor_seq') as cursor, given.* from lease,
          unnest($11::bigint[], $12::text[], $13::text[], $14::text[], $15::text[])
            with ordinality as given (at, type, data, key, opening, place)
        order by place),
      logged as (
        insert into events (cursor, conversation_id, at, type, data) select cursor, $1, at, type, data from added),
      answered as (
        insert into answers (conversation_id, event_id, answer)
        select $1, key, opening || (cursor - 1) || '}' from added where key is not null)
      select forwarded, (select json_agg(cursor order by place) from added) as cursors from lease`;
  }

  async check(db: Kysely<Tables>, claim: Claim): Promise<number[]> {
    return (await run(db, this.checking, [...claim])).forwarded ?? [];
  }

  /** The check and the whole commit in one round trip, which needs no transaction around it. */
  async commit(db: Kysely<Tables>, claim: Claim, { update, events }: Commit): Promise<number[]> {
    const { busy, at, state, history, part } = update;
    const { forwarded, cursors } = await run(db, this.committing, [
      ...claim,
      ...[Number(busy), at, state, history, part?.number, part?.data],
      events.map((row) => row.at),
      events.map((row) => row.type),
      events.map((row) => row.data),
      events.map((row) => row.answer?.key),
      events.map((row) => row.answer?.opening),
    ]);
    events.forEach((row, index) => (row.cursor = cursors?.[index] ?? 0));
    return forwarded ?? [];
  }
}

async function run(db: Kysely<Tables>, statement: string, parameters: unknown[]): Promise<Checked> {
  const [row] = (await db.executeQuery<Checked>(CompiledQuery.raw(statement, parameters))).rows;
  if (!row) throw new Error('Another instance has taken this conversation over');
  return row;
}
