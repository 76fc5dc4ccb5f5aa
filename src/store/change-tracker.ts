import { isContainer } from '../runtime/nesting';

type Key = string | number;
type Container = Record<Key, unknown>;

/** An edit with a value sets that path. One without deletes the property or the list item. */
export type Edit = readonly [path: readonly Key[], value?: unknown];

/** A snapshot of one level of an object or a list. Nested objects are snapshots too, except the `fixed` ones. */
class Snapshot {
  constructor(
    public source: object,
    readonly members: Container | unknown[],
  ) {}
}

/**
 * Finds what has changed in plain data that is mutated in place. It keeps references and copies no text, so the cost
 * is one comparison for each property, whatever its size.
 */
export class ChangeTracker {
  private readonly root: Snapshot;
  private readonly path: Key[] = [];
  private edits: Edit[] = [];

  /** @param fixed names of members whose values may be replaced, but are never changed in place. */
  constructor(
    value: object,
    private readonly fixed: ReadonlySet<Key>,
  ) {
    this.root = this.snapshotOf(value, '') as Snapshot;
  }

  /** The edits since the last call. They share their values with `value`, so encode them at once. */
  changes(value: object): Edit[] {
    this.compare(this.root, value, '');
    const { edits } = this;
    this.edits = [];
    return edits;
  }

  private snapshotOf(value: unknown, key: Key): unknown {
    if (!isContainer(value) || this.fixed.has(key)) return value;
    if (Array.isArray(value))
      return new Snapshot(
        value,
        value.map((item, index) => this.snapshotOf(item ?? null, index)),
      );
    const members: Container = { ...value };
    for (const name in members) members[name] = this.snapshotOf(members[name], name);
    return new Snapshot(value, members);
  }

  /** `path` leads to `now`. @returns what to remember in place of `before`. */
  private compare(before: unknown, now: unknown, key: Key): unknown {
    if (
      before instanceof Snapshot &&
      isContainer(now) &&
      Array.isArray(before.members) === Array.isArray(now)
    ) {
      before.source = now;
      if (Array.isArray(before.members)) this.compareItems(before.members, now as unknown[]);
      else this.compareMembers(before.members, now as Container);
      return before;
    }
    this.edits.push(now === undefined && typeof key === 'string' ? [[...this.path]] : [[...this.path], now]);
    return this.snapshotOf(now, key);
  }

  private compareAt(known: Container, now: unknown, key: Key): void {
    const before = known[key];
    if (before === now) return;
    this.path.push(key);
    const after = this.compare(before, now, key);
    if (after !== before) put(known, key, after);
    this.path.pop();
  }

  private compareMembers(known: Container, now: Container): void {
    for (const name in now) this.compareAt(known, now[name], name);
    for (const name in known) if (!Object.hasOwn(now, name)) this.compareAt(known, undefined, name);
  }

  private compareItems(known: unknown[], now: readonly unknown[]): void {
    for (let index = 0; index < now.length; index += 1) {
      const item = now[index] ?? null;
      // An item that only moved, because earlier ones were removed, is not written again.
      if (index < known.length && sourceOf(known[index]) !== item) {
        const from = known.findIndex((other, at) => at > index && sourceOf(other) === item);
        this.drop(known, index, from - index);
      }
      this.compareAt(known as unknown as Container, item, index);
    }
    this.drop(known, now.length, known.length - now.length);
  }

  private drop(known: unknown[], index: number, count: number): void {
    if (count <= 0) return;
    known.splice(index, count);
    for (let left = count; left > 0; left -= 1) this.edits.push([[...this.path, index]]);
  }
}

export function applyEdits(root: object, edits: readonly Edit[]): void {
  for (const edit of edits) {
    const [path, value] = edit;
    const parent = path.slice(0, -1).reduce((node, key) => node[key] as Container, root as Container);
    const key = path.at(-1) ?? '';
    if (edit.length > 1) put(parent, key, value);
    else if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else Reflect.deleteProperty(parent, key);
  }
}

/** A plain assignment to `__proto__` would set the prototype. */
function put(container: Container, key: Key, value: unknown): void {
  if (key !== '__proto__') container[key] = value;
  else Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
}

function sourceOf(known: unknown): unknown {
  return known instanceof Snapshot ? known.source : known;
}
