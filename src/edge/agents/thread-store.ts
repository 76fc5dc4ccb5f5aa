import { Injectable } from '@nestjs/common';
import type { Kysely } from 'kysely';
import { ReplyShaper } from '../../conversation/delivery/bubbles/reply-shape';
import { LogFeed } from '../../conversation/log/log-feed';
import { LogTail } from '../../conversation/log/log-tail';
import { Mailbox } from '../../conversation/hosting/mailbox';
import { Clock } from '../../runtime/clock';
import { Log } from '../../runtime/log';
import { parseStored } from '../../runtime/stored-json';
import { Database } from '../../store/database';
import { NOT_ERASED } from '../../store/erasure';
import type { Tables } from '../../store/tables';
import { addressOf } from './address';
import type { EdgeResponse } from './edge-response';
import { Thread } from './thread';
import { THREAD_STATE, type ThreadState, absorb, blankState } from './thread-state';

const MAX_WAITING_BUBBLES = 500;
const MAX_WRITE_ATTEMPTS = 16;

type EdgeTables = Tables & {
  /** `waiting` is 1 while `state` has bubbles to hand over. */
  edge_threads: { conversation_id: string; agent_id: string; waiting: number; state: string };
  /** The response to each message, for repeats. */
  edge_responses: { conversation_id: string; message_id: string; response: string };
};

/** Stores a response in the same transaction that takes its bubbles. */
export type KeepResponse = (messageId: string, response: EdgeResponse) => void;
type Change<T> = (thread: Thread, keep: KeepResponse) => T | Promise<T>;

/** One row for each thread. A change is stored only if no other instance has changed the row since it was read. */
@Injectable()
export class ThreadStore {
  private readonly db: Kysely<EdgeTables>;
  private readonly mailboxes = new Map<string, Mailbox>();

  constructor(
    db: Database,
    private readonly feed: LogFeed,
    private readonly tail: LogTail,
    private readonly shaper: ReplyShaper,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.db = db.withTables<Omit<EdgeTables, keyof Tables>>();
  }

  /**
   * Brings the thread up to the end of its log, and changes it. `change` may run more than once.
   * @returns undefined if the conversation has no log, as after an erasure.
   */
  update<T>(id: string, change: Change<T>): Promise<T | undefined> {
    const mailbox = this.mailboxes.get(id) ?? new Mailbox(() => this.mailboxes.delete(id));
    this.mailboxes.set(id, mailbox);
    return mailbox.run(async () => {
      for (let attempt = 0; attempt < MAX_WRITE_ATTEMPTS; attempt += 1) {
        const outcome = await this.attempt(id, change);
        if (outcome !== 'conflict') return outcome.result;
      }
      throw new Error('Other instances kept changing the thread');
    });
  }

  async responseTo(id: string, messageId: string | undefined): Promise<EdgeResponse | undefined> {
    if (messageId === undefined) return undefined;
    const row = await this.db
      .selectFrom('edge_responses')
      .select('response')
      .where('conversation_id', '=', id)
      .where('message_id', '=', messageId)
      .where(NOT_ERASED)
      .executeTakeFirst();
    return row && (JSON.parse(row.response) as EdgeResponse);
  }

  /** Whether the event at that cursor is gone. Cursors are not used again, so a new conversation cannot hide that. */
  async erased(cursor: number, db = this.db): Promise<boolean> {
    const event = db.selectFrom('events').select('cursor').where('cursor', '=', cursor).where(NOT_ERASED);
    return !(await event.executeTakeFirst());
  }

  /** The agent's conversations that have bubbles waiting, in order of id. */
  async waitingFor(agentId: string, after: string, limit: number): Promise<string[]> {
    const rows = await this.db
      .selectFrom('edge_threads')
      .select('conversation_id')
      .where('agent_id', '=', agentId)
      .where('waiting', '=', 1)
      .where('conversation_id', '>', after)
      .orderBy('conversation_id')
      .limit(limit)
      .execute();
    return rows.map((row) => row.conversation_id);
  }

  private async attempt<T>(id: string, change: Change<T>): Promise<{ result?: T } | 'conflict'> {
    const row = await this.db
      .selectFrom('edge_threads')
      .select('state')
      .where('conversation_id', '=', id)
      .executeTakeFirst();
    const state = row ? await this.read(id, row.state) : blankState();
    await this.catchUp(id, state);
    if (state.cursor === 0) return {};

    const responses: EdgeTables['edge_responses'][] = [];
    const result = await change(new Thread(state, this.clock.now()), (message_id, response) => {
      state.responses += 1;
      responses.push({ conversation_id: id, message_id, response: JSON.stringify(response) });
    });
    if (JSON.stringify(state) === row?.state) return { result };
    const stored = await this.db.transaction().execute(async (tx) => {
      if (!(await this.swap(tx, id, row?.state, state))) return false;
      if (responses.length > 0) await tx.insertInto('edge_responses').values(responses).execute();
      return true;
    });
    return stored ? { result } : 'conflict';
  }

  /** A damaged thread starts again at the end of the log: which bubbles were shown is not known, and none may be twice. */
  private async read(id: string, json: string): Promise<ThreadState> {
    const state = parseStored(json);
    if (THREAD_STATE(state)) return state as ThreadState;
    this.log.warn({ conversation: id }, "An edge agent's thread was damaged, and starts again");
    const [last] = await this.tail.last(id, ['bubble', 'turn', 'receipt'], 1);
    return { ...blankState(), cursor: last?.cursor ?? 0 };
  }

  private async catchUp(id: string, state: ThreadState): Promise<void> {
    for (;;) {
      const { events } = await this.feed.page(id, state.cursor);
      if (events.length === 0) return;
      for (const event of events) absorb(state, event, (text) => this.shaper.isOpener(text));
      const { length: dropped } = state.waiting.splice(0, state.waiting.length - MAX_WAITING_BUBBLES);
      if (dropped > 0)
        this.log.warn({ conversation: id, dropped }, 'Too many bubbles wait for an edge agent');
    }
  }

  private async swap(
    tx: Kysely<EdgeTables>,
    id: string,
    before: string | undefined,
    state: ThreadState,
  ): Promise<boolean> {
    const values = { waiting: Number(state.waiting.length > 0), state: JSON.stringify(state) };
    if (before === undefined && (await this.erased(state.cursor, tx))) return false;
    const write =
      before === undefined
        ? tx
            .insertInto('edge_threads')
            .values({ conversation_id: id, agent_id: addressOf(id)?.agentId ?? '', ...values })
            .onConflict((conflict) => conflict.doNothing())
            .returning('waiting')
        : tx
            .updateTable('edge_threads')
            .set(values)
            .where('conversation_id', '=', id)
            .where('state', '=', before)
            .returning('waiting');
    return (await write.executeTakeFirst()) !== undefined;
  }
}
