import { ReflexController, type Receipt } from '../../reflex';
import { type EventRow, INPUT_ROW } from '../../store/conversation-store';
import type { ReplayRecord } from '../state/journal';

export interface Replay {
  /** Each receipt as JSON: those in the log, and those that a new controller gives for the logged inputs. */
  readonly logged: string[];
  readonly replayed: string[];
}

/** @param rows a conversation's whole log, from `ConversationStore.rows`. */
export function replay(rows: Iterable<EventRow>): Replay {
  const result: Replay = { logged: [], replayed: [] };
  let controller: ReflexController | undefined;
  for (const { type, data, at } of rows) {
    if (type === 'receipt')
      result.logged.push(JSON.stringify((JSON.parse(data) as { receipt: Receipt }).receipt));
    if (type !== INPUT_ROW) continue;
    const record = JSON.parse(data) as ReplayRecord;
    if (record.type === 'limits') {
      controller = new ReflexController(record.limits, controller?.toJSON());
    } else {
      const receipt = controller?.step(record, at).receipt;
      if (receipt) result.replayed.push(JSON.stringify(receipt));
    }
  }
  return result;
}
