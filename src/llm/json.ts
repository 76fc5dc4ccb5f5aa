import { nestsTooDeep } from '../runtime/nesting';

export type JsonObject = Readonly<Record<string, unknown>>;

/** What servers send is read field by field, whatever the SDK's types promise. */
export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

export function holdsObject(json: string): boolean {
  try {
    const value: unknown = JSON.parse(json);
    return isObject(value) && !nestsTooDeep(value);
  } catch {
    return false;
  }
}
