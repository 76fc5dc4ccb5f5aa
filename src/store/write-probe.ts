import { randomBytes, randomInt, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Clock, sleep } from '../runtime/clock';
import { Database } from './database';

/** `/ready` needs no key, so its callers must not be able to keep the database busy. */
const MIN_PROBE_INTERVAL_MS = 100;
/** Several pages of text that does not compress, because a full disk still takes what fits in the pages it has. */
const BALLAST = JSON.stringify({ ballast: randomBytes(12_000).toString('hex') });

/** Finds out whether the database takes writes, by one that is like a message's and leaves nothing behind. */
@Injectable()
export class WriteProbe {
  private rested: Promise<unknown> = Promise.resolve();
  private next: Promise<void> | undefined;

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {}

  /** Callers share the next write, so that none gets an old answer. @throws what the write throws. */
  run(): Promise<void> {
    if (this.next) return this.next;
    const next = (this.next = this.rested.then(() => {
      this.next = undefined;
      return this.write();
    }));
    this.rested = next.catch(() => undefined).then(() => sleep(this.clock, MIN_PROBE_INTERVAL_MS));
    return next;
  }

  private write(): Promise<void> {
    const [id, at] = [`probe ${randomUUID()}`, this.clock.now()];
    // A cursor of its own uses up none of the log's.
    const event = { cursor: -randomInt(1, 2 ** 40), conversation_id: id, at, type: 'probe', data: BALLAST };
    return this.db.transaction().execute(async (tx) => {
      await tx.insertInto('conversations').values({ id, busy: 0, updated_at: at, state: '{}' }).execute();
      await tx.insertInto('events').values(event).execute();
      await tx.deleteFrom('conversations').where('id', '=', id).execute();
    });
  }
}
