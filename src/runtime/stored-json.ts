import { isContainer, nestsTooDeep } from './nesting';

/** Earlier releases stored JSON of any depth. This depth is safe for every recursive walk. */
export const MAX_STORED_LEVELS = 200;

/** Parses what the database holds into something that is safe to walk. Undefined if it is not JSON. */
export function parseStored(json: string): unknown {
  const value = parseJson(json);
  return json.length > 2 * MAX_STORED_LEVELS && nestsTooDeep(value, MAX_STORED_LEVELS)
    ? cutDeep(value)
    : value;
}

/** Undefined if it is not JSON. The value may nest to any depth. */
export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** A copy with null for whatever lies too deep. It leaves room for the copy to be put inside something else. */
export function cutDeep(value: unknown, levels = MAX_STORED_LEVELS / 2): unknown {
  if (!isContainer(value)) return value;
  if (levels === 0) return null;
  if (Array.isArray(value)) return value.map((item) => cutDeep(item, levels - 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, cutDeep(item, levels - 1)]));
}
