import { shorten } from '../runtime/shorten';
import { isObject } from './json';

const MAX_DEPTH = 32;
const MIN_STRING_CHARS = 16;

/**
 * A copy of JSON data whose text is at most `maxChars` long, and that says where something was left out. The
 * longest strings and lists give way first, so a short field survives beside a long one.
 */
export function cutJson(value: unknown, maxChars: number): unknown {
  for (let limit = maxChars; limit >= MIN_STRING_CHARS; limit = Math.floor(limit * 0.8)) {
    const room = { values: maxChars };
    const cut = cutTo(value, limit, MAX_DEPTH, room);
    if (room.values > 0 && JSON.stringify(cut).length <= maxChars) return cut;
  }
  return '… (too long to show)';
}

/** @param room counts down, so that the work is bounded by the output's size and not the input's. */
function cutTo(value: unknown, limit: number, depth: number, room: { values: number }): unknown {
  if (--room.values <= 0) return null;
  if (typeof value === 'string') return shorten(value, limit);
  if (!Array.isArray(value) && !isObject(value)) return value ?? null;
  if (depth === 0) return '… (nested too deeply)';
  const inner = (item: unknown): unknown => cutTo(item, limit, depth - 1, room);
  if (Array.isArray(value)) {
    const kept = value.slice(0, Math.ceil(limit / 2)).map(inner);
    return kept.length < value.length ? [...kept, `… (${value.length - kept.length} more items)`] : kept;
  }
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  const kept = entries.slice(0, limit).map(([key, item]) => [shorten(key, limit), inner(item)]);
  const rest = kept.length < entries.length ? [['…', `${entries.length - kept.length} more fields`]] : [];
  return Object.fromEntries([...kept, ...rest]);
}
