import type { Tables } from './tables';
import { ChangeTracker, type Edit, applyEdits } from './change-tracker';

/** A state up to this size fits in about one database page, so a patch would save nothing. */
const MAX_INLINE_CHARS = 4000;
/** A patch counts as at least this, which bounds the number of rows that a load reads. */
const MIN_PATCH_CHARS = 256;

export interface StatePart {
  readonly number: number;
  readonly data: string;
}

interface StateRow {
  readonly busy: boolean;
  readonly at: number;
  /** Both are empty while the state is in parts. */
  readonly state: string;
  readonly history: string;
}

export interface StoredState extends StateRow {
  readonly outbox?: readonly Tables['outbox'][];
  /** In order: the whole, then each patch. */
  readonly parts: readonly StatePart[];
}

/** What one commit writes of a conversation's state. */
export interface StateUpdate extends StateRow {
  readonly part?: StatePart;
  /** Parts with a lower number are obsolete, and are deleted. */
  readonly dropBelow?: number;
}

/**
 * Turns a conversation's state into what is stored, and back. A small state is written whole, in the conversation's
 * row. A big one is written once and then patched, until half of what is stored is out of date. So the bytes written
 * follow what changed, and a load reads a small multiple of the state.
 */
export class StateCodec<Value extends { state: object; history: object }> {
  /** Set only while the state is stored in parts. */
  private tracker: ChangeTracker | undefined;
  private nextPart = 0;
  private storedChars = 0;
  /** Measuring the state means encoding it, so that is done only once the parts have grown to this. */
  private measureAtChars = 0;
  private wholeNext = false;
  private busy = false;

  /** @param fixed names of members whose values may be replaced, but are never changed in place. */
  constructor(private readonly fixed: ReadonlySet<string>) {}

  decode({ busy, state, history, parts }: StoredState): Value {
    const [whole, ...patches] = parts;
    if (!whole)
      return { state: JSON.parse(state) as object, history: JSON.parse(history) as object } as Value;
    if (!isUnbroken(parts)) throw new TypeError('A part of the stored state is missing');
    const value = JSON.parse(whole.data) as Value;
    this.startFrom(whole.data);
    for (const { data } of patches) {
      applyEdits(value, JSON.parse(data) as Edit[]);
      this.storedChars += Math.max(data.length, MIN_PATCH_CHARS);
    }
    this.tracker = new ChangeTracker(value, this.fixed);
    this.nextPart = (patches.at(-1) ?? whole).number + 1;
    this.busy = busy;
    return value;
  }

  /** Each update builds on the last, so after one has failed the state has to be loaded again. */
  encode(value: Value, busy: boolean, at: number): StateUpdate {
    // Much of the state is dropped when a turn ends, so it is written whole then.
    const whole = this.wholeNext || (this.busy && !busy);
    this.wholeNext = false;
    this.busy = busy;
    return {
      busy,
      at,
      state: '',
      history: '',
      ...((whole ? undefined : this.patch(value)) ?? this.whole(value)),
    };
  }

  /** Makes the next update write the whole state, so that removed text does not remain in an old part. */
  writeWholeNext(): void {
    this.wholeNext = true;
  }

  private patch(value: Value): Partial<StateUpdate> | undefined {
    if (!this.tracker) return undefined;
    const edits = this.tracker.changes(value);
    if (edits.length === 0) return {};
    const data = JSON.stringify(edits);
    this.storedChars += Math.max(data.length, MIN_PATCH_CHARS);
    if (this.storedChars > this.measureAtChars) {
      const { length } = JSON.stringify(value);
      if (this.storedChars >= 2 * length) return undefined;
      this.measureAtChars = this.storedChars + length;
    }
    return { part: { number: this.nextPart++, data } };
  }

  private whole(value: Value): Partial<StateUpdate> {
    const [state, history] = [JSON.stringify(value.state), JSON.stringify(value.history)];
    const dropBelow = this.tracker && this.nextPart;
    this.tracker = undefined;
    if (state.length + history.length <= MAX_INLINE_CHARS) return { state, history, dropBelow };
    const data = `{"state":${state},"history":${history}}`;
    this.tracker = new ChangeTracker(value, this.fixed);
    this.startFrom(data);
    return { part: { number: this.nextPart++, data }, dropBelow };
  }

  private startFrom(whole: string): void {
    this.storedChars = whole.length;
    this.measureAtChars = 2 * whole.length;
  }
}

export function isUnbroken(parts: StoredState['parts']): boolean {
  return parts.every(({ number }, index) => number === (parts[0]?.number ?? 0) + index);
}
