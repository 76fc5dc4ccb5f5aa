/** @import { Receipt } from '../../reflex' */
/** @import { Row } from './timeline.js' */
/** @import { Turn } from './turns.js' */

const NAMES = { pause: 'hold', resume: 'go on', cancel: 'stop' };

/** One row for each receipt: what came in, and what the reflex lane did and said. @param {Turn} turn */
export function reflexRows({ entries, start }) {
  /** @type {Row[]} */
  const rows = [];
  let text = '';
  for (const entry of entries) {
    const at = Date.parse(entry.at) - start;
    const last = rows.at(-1);
    if (entry.type === 'message') text = entry.text;
    if (entry.type === 'bubble' && entry.kind === 'reflex' && last) {
      last.note = [`says “${entry.text}”`, last.note].filter(Boolean).join(' · ');
    }
    if (entry.type !== 'receipt') continue;
    const { receipt } = entry;
    const typed = /** @type {Record<string, string>} */ (NAMES)[receipt.event] ?? receipt.event;
    rows.push({
      name: receipt.event === 'message' && text ? `“${text}”` : typed,
      note: effectOf(receipt, rows.length === 0),
      look: 'point',
      from: at,
      to: at,
      cuts: receipt.cancelled_work_units > 0,
    });
    text = '';
  }
  return rows;
}

/** @param {Receipt} receipt @param {boolean} first */
function effectOf({ disposition, actions, read_as, cancelled_work_units: cut }, first) {
  const cutOff = cut > 0 ? `, cuts off ${cut} ${cut === 1 ? 'call' : 'calls'}` : '';
  if (disposition === 'stale' || disposition === 'overflow') return `refused: ${disposition}`;
  if (actions.includes('request_cancel')) return `stops${cutOff}`;
  if (actions.includes('forward_to_reasoner')) return first || cut === 0 ? 'passes it on' : `steers${cutOff}`;
  if (actions.includes('pause_output')) return 'holds';
  if (actions.includes('resume_output')) return 'goes on';
  if (actions.includes('backchannel')) return 'just listening: stops nothing';
  return read_as === 'filler' ? 'fills the silence' : 'recorded';
}
