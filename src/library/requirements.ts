import { StartError } from '../../config/settings';
import { causeOf } from '../runtime/log';
import { type Shape, isRecord } from '../runtime/shape';

// The application's compiler may not have checked what it passes, so it is checked at start.

/** For each field: its test, and words that complete "must be …". */
export type Requirements = Readonly<Record<string, readonly [Shape, string]>>;

export type Entry<T> = readonly [where: string, value: T];

export const FUNCTION: Shape = (value) => typeof value === 'function';

/** @throws naming each bad field. */
export function demand(given: unknown, requirements: Requirements): void {
  if (!isRecord(given)) throw new Error(`it must be an object${FUNCTION(given) ? ', not a class' : ''}`);
  const faults = Object.entries(requirements).filter(([field, [valid]]) => !valid(given[field]));
  if (faults.length > 0)
    throw new Error(faults.map(([field, [, allowed]]) => `${field} must be ${allowed}`).join('; '));
}

export function entriesOf<T>(option: string, list: readonly T[] = []): Entry<T>[] {
  if (!Array.isArray(list)) throw new StartError([`${option} must be an array`]);
  return Array.from(list as readonly T[], (value, index) => [`${option}[${index}]`, value]);
}

/** @throws StartError with a line for each entry that `add` threw for. */
export function addEach<T>(entries: readonly Entry<T>[], add: (value: T) => void): void {
  const problems: string[] = [];
  for (const [where, value] of entries) {
    try {
      add(value);
    } catch (error) {
      const name = isRecord(value) && (value.id ?? value.name);
      problems.push(`${where}${typeof name === 'string' ? ` (${name})` : ''}: ${causeOf(error)}`);
    }
  }
  if (problems.length > 0) throw new StartError(problems);
}
