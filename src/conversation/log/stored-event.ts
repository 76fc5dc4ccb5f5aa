import { AMOUNT, type Shape, TEXT, isRecord, listOf, withFields } from '../../runtime/shape';
import { parseStored } from '../../runtime/stored-json';
import type { EventRow } from '../../store/commit';
import type { LogEvent } from './log-events';

/** The fields that the server's own readers rely on. */
const NEEDED = new Map<string, Shape>([
  ['message', withFields({ text: TEXT })],
  ['bubble', withFields({ bubble_id: TEXT, text: TEXT })],
  ['receipt', withFields({ receipt: withFields({ sequence: AMOUNT, actions: listOf(TEXT) }) })],
  ['turn', withFields({ turn_id: TEXT, state: TEXT, message_ids: listOf(TEXT) })],
  ['reflection', withFields({ text: TEXT })],
]);

/** Undefined for a row that is damaged. Readers skip it: if it threw, no reader could ever get past it. */
export function eventIn({ type, data }: Pick<EventRow, 'type' | 'data'>): LogEvent | undefined {
  const fields = parseStored(data);
  if (!isRecord(fields) || NEEDED.get(type)?.(fields) === false) return undefined;
  return { type, ...fields } as LogEvent;
}
