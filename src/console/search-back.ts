import { type Clock, sleep } from '../runtime/clock';

export const ROWS_PER_PAGE = 50;
const MAX_SLICES_PER_REQUEST = 100;

/** Newest first. `before` asks for the next page, and is null at the end. A page before the end may be empty. */
export interface Found<Item> {
  readonly items: readonly Item[];
  readonly before: number | null;
}

interface Search<Row> {
  /** The rows before a place, newest first. */
  readonly read: (before: number) => Promise<readonly Row[]>;
  readonly placeOf: (row: Row) => number;
  readonly wanted: (row: Row) => boolean;
}

/** Collects the wanted rows, until a page is full or `MAX_SLICES_PER_REQUEST` have been read. */
export async function searchBack<Row>(
  clock: Clock,
  before: number,
  { read, placeOf, wanted }: Search<Row>,
): Promise<Found<Row>> {
  const items: Row[] = [];
  let place = before;
  for (let slice = 0; slice < MAX_SLICES_PER_REQUEST; slice++) {
    const rows = await read(place);
    if (rows.length === 0) return { items, before: null };
    for (const row of rows) {
      if (wanted(row)) {
        if (items.length === ROWS_PER_PAGE) return { items, before: place };
        items.push(row);
      }
      place = placeOf(row);
    }
    // SQLite queries are synchronous, and the reflex lane must not wait for a search.
    await sleep(clock, 0);
  }
  return { items, before: place };
}

/** Whether any of some texts contains `words`, in any case. */
export function matcherOf(words: string): (...texts: unknown[]) => boolean {
  const fold = (text: string): string => text.normalize().toLowerCase();
  const wanted = fold(words.trim());
  return (...texts) => texts.some((text) => typeof text === 'string' && fold(text).includes(wanted));
}
