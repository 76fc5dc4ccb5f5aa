const MAX_SUBTAGS = 8;

/** What is kept for a BCP 47 tag, or else for its nearest parent: pt-BR falls back to pt. */
export function forLanguage<Value>(byTag: ReadonlyMap<string, Value>, tag: string): Value | undefined {
  const subtags = tag.toLowerCase().split(/[-_]/, MAX_SUBTAGS);
  for (; subtags.length > 0; subtags.pop()) {
    const value = byTag.get(subtags.join('-'));
    if (value !== undefined) return value;
  }
  return undefined;
}
