import { createHash } from 'node:crypto';

const MAX_NAME_CHARS = 64;
const HASH_CHARS = 6;

/** The names that tools go by in one request: `reminders.add_item` is `reminders_add_item`. */
export class ToolNames {
  private readonly names = new Map<string, string>();
  private readonly taken = new Set<string>();
  private readonly offered: ReadonlyMap<string, string>;

  constructor(offeredIds: readonly string[]) {
    // An id that is already a valid name keeps it. Sorting makes the rest independent of the order given.
    const ids = [...offeredIds.filter((id) => id === readable(id)), ...offeredIds.toSorted()];
    this.offered = new Map(ids.map((id) => [this.nameOf(id), id]));
  }

  /** Valid and unique for any id, also one from the history that is not on offer. */
  nameOf(id: string): string {
    const known = this.names.get(id);
    if (known !== undefined) return known;
    let name = readable(id);
    for (let salt = 0; name.length > MAX_NAME_CHARS || this.taken.has(name); salt++) {
      const hash = createHash('sha256').update(`${salt}:${id}`).digest('hex').slice(0, HASH_CHARS);
      name = `${readable(id).slice(0, MAX_NAME_CHARS - HASH_CHARS - 1)}_${hash}`;
    }
    this.names.set(id, name);
    this.taken.add(name);
    return name;
  }

  /** A name that was not offered comes back as it is. */
  idOf(name: string): string {
    return this.offered.get(name) ?? name;
  }
}

function readable(id: string): string {
  return id.replace(/[^\w-]/gu, '_') || 'unnamed';
}
