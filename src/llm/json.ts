import { nestsTooDeep } from '../runtime/nesting';
import { isRecord } from '../runtime/shape';
import { parseJson } from '../runtime/stored-json';

export type JsonObject = Readonly<Record<string, unknown>>;

// What servers send is read field by field, whatever the SDK's types promise.
export const objectOf = (value: unknown): JsonObject => (isRecord(value) ? value : {});
export const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

export function holdsObject(json: string): boolean {
  const value = parseJson(json);
  return isRecord(value) && !nestsTooDeep(value);
}
