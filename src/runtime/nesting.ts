/** Far deeper than real data, and far below where a recursive walk such as `JSON.stringify` overflows the stack. */
export const MAX_NESTING_LEVELS = 32;

/** Whether arrays and objects nest deeper than `maxLevels`. It does not recurse, so it is safe on any parsed JSON. */
export function nestsTooDeep(value: unknown, maxLevels: number = MAX_NESTING_LEVELS): boolean {
  let level = [value].filter(isContainer);
  for (let depth = 0; depth < maxLevels && level.length > 0; depth++) {
    level = level.flatMap((container) => Object.values(container).filter(isContainer));
  }
  return level.length > 0;
}

export function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
