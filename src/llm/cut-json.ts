import { isRecord } from '../runtime/shape';
import { shorten } from '../runtime/shorten';

const MAX_DEPTH = 32;
/** Below this limit only lists get shorter. */
const MIN_KEPT = 16;

interface Walk {
  /** Counts down, so that the work is bounded by the output's size and not the input's. */
  room: number;
  readonly limit: number;
  /** Listing a huge object's fields is slow, so it is done once for all attempts. */
  readonly keys: WeakMap<object, string[]>;
}

/**
 * A copy of any value as JSON data whose text is at most `maxChars` long, and that says where something was left
 * out. The longest strings and lists give way first, so a short field survives beside a long one.
 */
export function cutJson(value: unknown, maxChars: number): unknown {
  const keys: Walk['keys'] = new WeakMap();
  for (let limit = maxChars; limit >= 1; limit = Math.floor(limit * 0.8)) {
    const walk = { room: maxChars, limit, keys };
    const cut = cutTo(value, [], walk);
    if (walk.room > 0 && JSON.stringify(cut).length <= maxChars) return cut;
  }
  return '… (too long to show)';
}

function cutTo(given: unknown, parents: readonly unknown[], walk: Walk): unknown {
  if (--walk.room <= 0) return null;
  if (ArrayBuffer.isView(given)) return `… (${given.byteLength} bytes)`;
  const value =
    isRecord(given) && typeof given.toJSON === 'function' ? (given.toJSON as () => unknown)() : given;
  const limit = Math.max(walk.limit, MIN_KEPT);
  const cutText = (text: string): string => {
    const kept = shorten(text, limit).toWellFormed();
    walk.room -= kept.length;
    return kept;
  };
  if (typeof value === 'string' || typeof value === 'bigint') return cutText(String(value));
  if (typeof value === 'boolean' || Number.isFinite(value)) return value;
  if (!Array.isArray(value) && !isRecord(value)) return null;
  if (parents.includes(value)) return '… (circular)';
  if (parents.length === MAX_DEPTH) return '… (nested too deeply)';
  const path = [...parents, value];
  if (Array.isArray(value)) {
    const kept = Array.from(value.slice(0, Math.ceil(walk.limit / 2)), (item) => cutTo(item, path, walk));
    return kept.length < value.length ? [...kept, `… (${value.length - kept.length} more items)`] : kept;
  }
  const keys = walk.keys.get(value) ?? Object.keys(value).filter((key) => value[key] !== undefined);
  walk.keys.set(value, keys);
  const kept = keys.slice(0, limit).map((key) => [cutText(key), cutTo(value[key], path, walk)]);
  const rest = kept.length < keys.length ? [['…', `${keys.length - kept.length} more fields`]] : [];
  return Object.fromEntries([...kept, ...rest]);
}
