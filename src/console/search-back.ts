import { type Clock, sleep } from '../runtime/clock';

const MAX_SLICES_PER_REQUEST = 100;

interface Search<Row> {
  /** The rows before a place, newest first. */
  readonly read: (before: number) => Promise<readonly Row[]>;
  readonly placeOf: (row: Row) => number;
  /** @returns false if the row is wanted, but the page is full. */
  readonly offer: (row: Row) => boolean;
}

/**
 * Offers rows, newest first, until a page is full or `MAX_SLICES_PER_REQUEST` have been read.
 * @returns the next `before`, or null at the end.
 */
export async function searchBack<Row>(
  clock: Clock,
  before: number,
  { read, placeOf, offer }: Search<Row>,
): Promise<number | null> {
  let place = before;
  for (let slice = 0; slice < MAX_SLICES_PER_REQUEST; slice++) {
    const rows = await read(place);
    if (rows.length === 0) return null;
    for (const row of rows) {
      if (!offer(row)) return place;
      place = placeOf(row);
    }
    // SQLite queries are synchronous, and the reflex lane must not wait for a search.
    await sleep(clock, 0);
  }
  return place;
}

/** Whether any of some texts contains `words`, in any case. */
export function matcherOf(words: string): (...texts: unknown[]) => boolean {
  const fold = (text: string): string => text.normalize().toLowerCase();
  const wanted = fold(words.trim());
  return (...texts) => texts.some((text) => typeof text === 'string' && fold(text).includes(wanted));
}
