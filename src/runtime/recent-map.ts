/** A map that forgets the entry that was set longest ago once it is full. */
export class RecentMap<Key, Value> extends Map<Key, Value> {
  constructor(private readonly maxSize: number) {
    super();
  }

  override set(key: Key, value: Value): this {
    this.delete(key);
    if (this.size >= this.maxSize) this.delete(this.keys().next().value as Key);
    return super.set(key, value);
  }
}
