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
 * Groups a log into turns, with the most recently active turn last. Receipts and trace steps have no turn id, and go
 * to that turn. So does whatever comes after a turn's end, such as a reflection or a late result.
 * @param {Entry[]} entries in order of cursor.
 */
export function turnsOf(entries) {
  /** @type {Turn[]} */
  const turns = [];
  for (const entry of entries) {
    const id = 'turn_id' in entry ? entry.turn_id : null;
    const named = id === null ? undefined : turns.findLast((each) => each.id === id && isOpen(each.state));
    const last = turns.at(-1);
    const arrives =
      entry.type === 'message' || (entry.type === 'receipt' && entry.receipt.event !== 'message');
    if (arrives && !isOpen(last?.state)) turns.push(begin(entry, 'A control event', []));
    if (entry.type === 'turn' && !named && isOpen(entry.state) && last?.id !== null) {
      // The last turn is waiting for a review, and was given this turn's first message. Move that here.
      const [first] = entry.message_ids;
      const from = last?.entries.findIndex((each) => each.type === 'message' && each.id === first) ?? -1;
      const own = last && isOpen(last.state) && from >= 0 ? last.entries.splice(from) : [];
      turns.push(begin(own[0] ?? entry, 'A queued message', own));
    }
    const turn = named ?? turns.at(-1);
    if (!turn) continue;
    if (entry.type === 'turn') {
      // A queued turn that is cancelled closes in the middle of another.
      if (entry.turn_id !== (turn.id ?? entry.turn_id)) continue;
      Object.assign(turn, { id: entry.turn_id, state: entry.state });
      if (entry.state === 'working') turns.push(...turns.splice(turns.lastIndexOf(turn), 1));
    }
    const outside = entry.type === 'bubble' && entry.turn_id === null && entry.kind !== 'reflex';
    if (!outside && (entry.type !== 'handover' || isOpen(turn.state))) turn.entries.push(entry);
  }
  return turns;
}

/** @param {Entry} first @param {string} untitled @param {Entry[]} entries @returns {Turn} */
function begin(first, untitled, entries) {
  const title = first.type === 'message' ? first.text : untitled;
  return { key: first.cursor, id: null, state: 'no_turn', title, start: Date.parse(first.at), entries };
}
