/** Says whether stored data is of the form that the code expects. */
export type Shape = (value: unknown) => boolean;

export const TEXT: Shape = (value) => typeof value === 'string';
export const FLAG: Shape = (value) => typeof value === 'boolean';
export const AMOUNT: Shape = (value) =>
  typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export const among =
  (...choices: readonly unknown[]): Shape =>
  (value) =>
    choices.includes(value);

export const optional =
  (shape: Shape): Shape =>
  (value) =>
    value === undefined || shape(value);

export const nullable =
  (shape: Shape): Shape =>
  (value) =>
    value === null || shape(value);

export const listOf =
  (shape: Shape): Shape =>
  (value) =>
    Array.isArray(value) && value.every(shape);

/** Other fields may be there too. */
export function withFields(fields: Readonly<Record<string, Shape>>): Shape {
  const entries = Object.entries(fields);
  return (value) => isRecord(value) && entries.every(([name, shape]) => shape(value[name]));
}
