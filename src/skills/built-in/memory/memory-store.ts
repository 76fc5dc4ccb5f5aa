import { Injectable } from '@nestjs/common';
import type { Kysely, Selectable, SelectQueryBuilder } from 'kysely';
import { SkillSettings } from '../../../../config/settings/skills';
import { Clock } from '../../../runtime/clock';
import { parseStored } from '../../../runtime/stored-json';
import { Database } from '../../../store/database';
import { NOT_ERASED } from '../../../store/erasure';
import { type Prepared, prepare } from '../../../store/prepare';
import { MAX_ROWS_PER_SLICE } from '../../../store/slices';
import type { Tables } from '../../../store/tables';
import type { SkillContext } from '../../skill';
import { factKey } from './match-facts';

export const MAX_FACTS = 50;
/** A speaker can have more than `MAX_FACTS` once `MEMORY_SCOPE` has changed from `conversation` to `speaker`. */
const MAX_ROWS_READ = 500;
/** What the transports call a speaker who gave no name. Many people share each. */
const NOT_NAMES = ['guest', 'human'];

export function isName(speaker: string): boolean {
  return !NOT_NAMES.includes(speaker.toLowerCase());
}

export interface Memory {
  readonly position: number;
  readonly conversationId: string;
  readonly inGroup: boolean;
  readonly at: number;
  readonly fact: string;
}

/** Without an `audience`, others may be listening. */
export type Asker = Pick<SkillContext, 'conversationId' | 'speaker' | 'audience'>;

/** A speaker's memories, or only those made in one conversation. */
interface Selection {
  readonly speaker: string;
  readonly conversationId?: string;
}

type Row = Selectable<Tables['memories']>;

/** What each speaker has had remembered, and where it may be used. */
@Injectable()
export class MemoryStore {
  private readonly everywhere: Prepared<{ speaker: string }, Row>;
  private readonly inOne: Prepared<{ speaker: string; id: string }, Row>;

  constructor(
    private readonly db: Database,
    private readonly settings: SkillSettings,
    private readonly clock: Clock,
  ) {
    const newest = db
      .selectFrom('memories')
      .selectAll()
      .where(NOT_ERASED)
      .orderBy('position', 'desc')
      .limit(MAX_ROWS_READ);
    this.everywhere = prepare(({ speaker }) => newest.where('speaker', '=', speaker));
    this.inOne = prepare(({ speaker, id }) =>
      newest.where('conversation_id', '=', id).where('speaker', '=', speaker),
    );
  }

  /** All that is in the speaker's scope, oldest first. `factsFor` says which of it an audience may hear. */
  async inScope(asker: Asker, db: Kysely<Tables> = this.db): Promise<Memory[]> {
    const speaker = JSON.stringify(asker.speaker);
    const query = this.follows(asker)
      ? this.everywhere({ speaker })
      : this.inOne({ speaker, id: asker.conversationId });
    return (await db.executeQuery(query)).rows.flatMap(toMemory).reverse();
  }

  /** The distinct facts that this audience may hear. Private ones stay out of groups and others' conversations. */
  factsFor(asker: Asker, memories: readonly Memory[]): string[] {
    const mayBeHeard = ({ inGroup, conversationId }: Memory): boolean =>
      inGroup ||
      asker.audience === 'alone' ||
      (conversationId === asker.conversationId && (asker.audience !== 'group' || !this.follows(asker)));
    return distinct(memories.filter(mayBeHeard));
  }

  add(asker: Asker, fact: string): Promise<'added' | 'already_there' | 'full'> {
    return this.db.transaction().execute(async (trx) => {
      await this.db.lock(trx, 'people');
      const memories = await this.inScope(asker, trx);
      const same = (other: string): boolean => factKey(other) === factKey(fact);
      if (this.factsFor(asker, memories).some(same)) return 'already_there';
      // A private fact that is now told to a group gets a second row, and takes no more room.
      if (distinct(memories).filter((other) => !same(other)).length >= MAX_FACTS) return 'full';
      const speaker = JSON.stringify(asker.speaker);
      const { last } = await trx
        .selectFrom('memories')
        .select(({ fn }) => fn.max<number | null>('position').as('last'))
        .where('speaker', '=', speaker)
        .executeTakeFirstOrThrow();
      await trx
        .insertInto('memories')
        .values({
          speaker,
          position: (last ?? 0) + 1,
          conversation_id: asker.conversationId,
          in_group: asker.audience === 'group' ? 1 : 0,
          at: this.clock.now(),
          fact: JSON.stringify(fact),
        })
        .execute();
      return 'added';
    });
  }

  /** Removes every copy in the speaker's scope. */
  async remove(asker: Asker, facts: readonly string[]): Promise<void> {
    const keys = new Set(facts.map(factKey));
    await this.db.transaction().execute(async (trx) => {
      await this.db.lock(trx, 'people');
      const copies = (await this.inScope(asker, trx)).filter(({ fact }) => keys.has(factKey(fact)));
      if (copies.length === 0) return;
      const positions = copies.map(({ position }) => position);
      await trx
        .deleteFrom('memories')
        .where('speaker', '=', JSON.stringify(asker.speaker))
        .where('position', 'in', positions)
        .execute();
    });
  }

  /** Oldest first, whatever `MEMORY_SCOPE` is. `next` is the following page's `after`, if there may be one. */
  async page(selection: Selection, after: number): Promise<{ memories: Memory[]; next?: number }> {
    const rows = await this.selected(selection)
      .selectAll()
      .where((eb) => eb('position', '>', eb.cast<number>(eb.val(after), 'bigint')))
      .where(NOT_ERASED)
      .orderBy('position')
      .limit(MAX_ROWS_PER_SLICE)
      .execute();
    return { memories: rows.flatMap(toMemory), next: rows[MAX_ROWS_PER_SLICE - 1]?.position };
  }

  async erase(selection: Selection): Promise<void> {
    const own = JSON.stringify(selection.speaker);
    const slice = this.selected(selection).select('position').limit(MAX_ROWS_PER_SLICE);
    await this.db.commitInSlices(async (tx) => {
      await this.db.lock(tx, 'people');
      const deletion = tx.deleteFrom('memories').where('speaker', '=', own).where('position', 'in', slice);
      return (await deletion.executeTakeFirstOrThrow()).numDeletedRows > 0;
    });
  }

  private selected({ speaker, conversationId }: Selection): SelectQueryBuilder<Tables, 'memories', object> {
    const own = this.db.selectFrom('memories').where('speaker', '=', JSON.stringify(speaker));
    return conversationId === undefined ? own : own.where('conversation_id', '=', conversationId);
  }

  /** Whether the speaker's memories follow them between conversations. */
  private follows({ speaker }: Asker): boolean {
    return this.settings.memoryScope === 'speaker' && isName(speaker);
  }
}

function distinct(memories: readonly Memory[]): string[] {
  return [...new Map(memories.map(({ fact }) => [factKey(fact), fact])).values()];
}

/** None for a row that is damaged. */
function toMemory({ position, conversation_id, in_group, at, fact: stored }: Row): Memory[] {
  const fact = parseStored(stored);
  if (typeof fact !== 'string') return [];
  return [{ position, conversationId: conversation_id, inGroup: in_group === 1, at, fact }];
}
