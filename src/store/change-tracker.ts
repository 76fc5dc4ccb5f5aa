import { isContainer } from '../runtime/nesting';

type Key = string | number;
type Container = Record<Key, unknown>;

/** An edit with a value sets that path. One without deletes the property or the list item. */
export type Edit = readonly [path: readonly Key[], value?: unknown];

/** A snapshot of one level of an object or a list. Nested objects are snapshots too, except the `fixed` ones. */
class Seen {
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
  private readonly root: Seen;
  private readonly path: Key[] = [];
  private edits: Edit[] = [];

  /** @param fixed names of members whose values may be replaced, but are never changed in place. */
  constructor(
    value: object,
    private readonly fixed: ReadonlySet<Key>,
  ) {
    this.root = this.see(value, '') as Seen;
  }

  /** The edits since the last call. They share their values with `value`, so encode them at once. */
  changes(value: object): Edit[] {
    this.compare(this.root, value, '');
    const { edits } = this;
    this.edits = [];
    return edits;
  }

  private see(value: unknown, key: Key): unknown {
    if (!isContainer(value) || this.fixed.has(key)) return value;
    if (Array.isArray(value))
      return new Seen(
        value,
        value.map((item, index) => this.see(item ?? null, index)),
      );
    const members: Container = { ...value };
    for (const name in members) members[name] = this.see(members[name], name);
    return new Seen(value, members);
  }

  /** `path` leads to `now`. @returns what to remember in place of `before`. */
  private compare(before: unknown, now: unknown, key: Key): unknown {
    if (before instanceof Seen && isContainer(now) && Array.isArray(before.members) === Array.isArray(now)) {
      before.source = now;
      if (Array.isArray(before.members)) this.compareItems(before.members, now as unknown[]);
      else this.compareMembers(before.members, now as Container);
      return before;
    }
    this.edits.push(now === undefined && typeof key === 'string' ? [[...this.path]] : [[...this.path], now]);
    return this.see(now, key);
  }

  private compareAt(seen: Container, now: unknown, key: Key): void {
    const before = seen[key];
    if (before === now) return;
    this.path.push(key);
    const after = this.compare(before, now, key);
    if (after !== before) put(seen, key, after);
    this.path.pop();
  }

  private compareMembers(seen: Container, now: Container): void {
    for (const name in now) this.compareAt(seen, now[name], name);
    for (const name in seen) if (!Object.hasOwn(now, name)) this.compareAt(seen, undefined, name);
  }

  private compareItems(seen: unknown[], now: readonly unknown[]): void {
    for (let index = 0; index < now.length; index += 1) {
      const item = now[index] ?? null;
      // An item that only moved, because earlier ones were removed, is not written again.
      if (index < seen.length && sourceOf(seen[index]) !== item) {
        const from = seen.findIndex((other, at) => at > index && sourceOf(other) === item);
        this.drop(seen, index, from - index);
      }
      this.compareAt(seen as unknown as Container, item, index);
    }
    this.drop(seen, now.length, seen.length - now.length);
  }

  private drop(seen: unknown[], index: number, count: number): void {
    if (count <= 0) return;
    seen.splice(index, count);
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

function sourceOf(seen: unknown): unknown {
  return seen instanceof Seen ? seen.source : seen;
}
