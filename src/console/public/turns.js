/** @import { LoggedEvent } from '../../conversation/log/log-events' */
/** @import { Step } from '../trace' */

/** @typedef {LoggedEvent | Step} Entry */
/**
 * @typedef {object} Turn
 * @property {number} key the cursor of its first entry.
 * @property {string | null} id null for events that started no turn.
 * @property {string} state
 * @property {string} title
 * @property {number} start
 * @property {Entry[]} entries
 */

/** @param {string | undefined} state */
export const isOpen = (state) => state === 'working' || state === 'paused' || state === 'awaiting_approval';

/**
 * Cuts a log into turns. Receipts and steps name no turn: they belong to the one that is open at their place in
 * the log. What trails a turn, such as a reflection or a late result, stays with it.
 * @param {Entry[]} entries in order of cursor.
 */
export function turnsOf(entries) {
  /** @type {Turn[]} */
  const turns = [];
  for (const entry of entries) {
    let turn = turns.at(-1);
    const opens = entry.type === 'turn' && isOpen(entry.state);
    const arrives =
      entry.type === 'message' || (entry.type === 'receipt' && entry.receipt.event !== 'message');
    if (!isOpen(turn?.state) && (arrives || (opens && turn?.id !== null))) {
      const title = entry.type === 'message' ? entry.text : opens ? 'A queued message' : 'A control event';
      turn = {
        key: entry.cursor,
        id: null,
        state: 'no_turn',
        title,
        start: Date.parse(entry.at),
        entries: [],
      };
      turns.push(turn);
    }
    if (!turn) continue;
    if (entry.type === 'turn') {
      // A queued turn that is cancelled closes in the middle of another.
      if (entry.turn_id !== (turn.id ?? entry.turn_id)) continue;
      Object.assign(turn, { id: entry.turn_id, state: entry.state });
    }
    if (entry.type !== 'bubble' || entry.turn_id !== null || entry.kind === 'reflex')
      turn.entries.push(entry);
  }
  return turns;
}
