import { randomBytes, randomInt, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Clock, sleep } from '../runtime/clock';
import { Database } from './database';
import { shareNextRun } from './share-next-run';

/** `/ready` needs no key, so its callers must not be able to keep the database busy. */
const MIN_PROBE_INTERVAL_MS = 100;
/** Several pages of text that does not compress, because a small write can succeed on a full disk. */
const PADDING = JSON.stringify({ padding: randomBytes(12_000).toString('hex') });

/** Checks that the database takes writes, with one that resembles a message's and is then removed. */
@Injectable()
export class WriteProbe {
  /** Rejects if the write fails. */
  readonly run = shareNextRun(
    () => this.write(),
    () => sleep(this.clock, MIN_PROBE_INTERVAL_MS),
  );

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {}

  private write(): Promise<void> {
    const [id, at] = [`probe ${randomUUID()}`, this.clock.now()];
    // A negative cursor, so that the probe does not advance the log's sequence.
    const event = { cursor: -randomInt(1, 2 ** 40), conversation_id: id, at, type: 'probe', data: PADDING };
    return this.db.transaction().execute(async (tx) => {
      await tx.insertInto('conversations').values({ id, busy: 0, updated_at: at, state: '{}' }).execute();
      await tx.insertInto('events').values(event).execute();
      await tx.deleteFrom('conversations').where('id', '=', id).execute();
    });
  }
}
