/** @import { Turn } from './turns.js' */
/** @import { Watch } from './watch.js' */
import { deliberativeRows } from './deliberative-rows.js';
import { badge, byId, el, field, ms, setText } from './dom.js';
import { reflexRows } from './reflex-rows.js';
import { isOpen } from './turns.js';

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} note
 * @property {string} look class names in timeline.css.
 * @property {number} from milliseconds into the turn.
 * @property {number | null} to null while it goes on.
 * @property {boolean} [cuts] it cut work off, and a line runs down from it.
 */

const MIN_SPAN_MS = 100;
const MIN_LIVE_SPAN_MS = 4000;
const MAX_TICKS = 5;
const MAX_TITLE_CHARS = 60;

const panel = byId('timeline');
const picker = field('turns');
/** @type {number | undefined} The key of an earlier turn that was picked. Otherwise it follows the latest. */
let picked;
let frame = 0;

export function followLatestTurn() {
  picked = undefined;
}

/** @param {Watch} watch */
export function drawTimeline(watch) {
  cancelAnimationFrame(frame);
  const turn = watch.turns.find(({ key }) => key === picked) ?? watch.turns.at(-1);
  drawPicker(watch, turn);
  byId('untraced').hidden = watch.traced;

  const reflex = turn ? reflexRows(turn) : [];
  const deliberative = turn ? deliberativeRows(turn, watch.verdicts) : [];
  const live = isOpen(turn?.state);
  const last = Math.max(0, ...[...reflex, ...deliberative].map(({ from, to }) => to ?? from));
  const elapsed = () => (turn && live ? Math.max(last, watch.now() - turn.start) : last);
  const { span, step } = scaleFor(Math.max(elapsed(), live || !turn ? MIN_LIVE_SPAN_MS : MIN_SPAN_MS));

  panel.style.setProperty('--span', String(span));
  panel.style.setProperty('--step', String(step));
  const ticks = Array.from({ length: span / step }, (_, index) => index * step);
  byId('axis').replaceChildren(...ticks.map((at) => place(el('span', {}, ms(at)), at, at)));
  const cuts = reflex.filter((row) => row.cuts);
  drawRows(byId('reflex-rows'), reflex, [], span);
  drawRows(byId('deliberative-rows'), deliberative, cuts, span);

  setText(byId('usage'), usageOf(turn));

  const receipt = turn?.entries.find((entry) => entry.type === 'receipt');
  const roundTrip = receipt && watch.roundTrips.get(receipt.receipt.sequence);
  if (roundTrip === undefined)
    figure('reflex', String(reflex.length), reflex.length === 1 ? 'receipt' : 'receipts');
  else figure('reflex', ms(roundTrip), 'there and back');

  const reply = deliberative.find(({ name }) => name === 'reply');
  const tick = () => {
    const now = elapsed();
    if (now > span) return drawTimeline(watch);
    panel.style.setProperty('--now', String(now));
    if (reply) figure('deliberative', ms(reply.from), 'to the first reply');
    else figure('deliberative', ms(now), live ? 'and counting' : 'no reply');
    if (live) frame = requestAnimationFrame(tick);
  };
  tick();
}

/** @param {Watch} watch @param {Turn | undefined} shown */
function drawPicker(watch, shown) {
  const options = watch.turns.map(
    ({ key, title }) => new Option(title.slice(0, MAX_TITLE_CHARS), String(key)),
  );
  // Replacing the options would close the list under someone who is choosing from it.
  const keys = options.map(({ value }) => value).join();
  if (picker.dataset.keys !== keys) {
    picker.dataset.keys = keys;
    picker.replaceChildren(...(shown ? options.reverse() : [new Option('No turn yet', '')]));
  }
  const value = String(shown?.key ?? '');
  if (picker.value !== value) picker.value = value;
  picker.disabled = !shown;
  picker.onchange = () => {
    picked = Number(picker.value) === watch.turns.at(-1)?.key ? undefined : Number(picker.value);
    drawTimeline(watch);
  };
  badge(shown?.state ?? '', byId('turn-state'));
}

/** A turn's last event has it. A model server may report no tokens. @param {Turn | undefined} turn */
function usageOf(turn) {
  const usage = turn?.entries.filter((entry) => entry.type === 'turn').at(-1)?.usage;
  if (!usage?.model_calls) return '';
  const { model_calls: calls, input_tokens, cached_input_tokens, output_tokens } = usage;
  const counts = {
    'tokens in': input_tokens,
    'of them cached': cached_input_tokens,
    'tokens out': output_tokens,
  };
  const tokens = Object.entries(counts).flatMap(([what, count]) =>
    count === undefined ? [] : `${count.toLocaleString('en')} ${what}`,
  );
  return [`${calls} model ${calls === 1 ? 'call' : 'calls'}`, ...tokens].join(' · ');
}

/** Round ticks, with a little room at the end. @param {number} lengthMs */
function scaleFor(lengthMs) {
  const needed = lengthMs * 1.05;
  const power = 10 ** Math.floor(Math.log10(needed / MAX_TICKS));
  const step = power * ([1, 2, 5].find((factor) => factor * power * MAX_TICKS >= needed) ?? 10);
  return { step, span: Math.ceil(needed / step) * step };
}

/** @param {HTMLElement} list @param {Row[]} rows @param {Row[]} cuts @param {number} span */
function drawRows(list, rows, cuts, span) {
  const items = rows.map(({ name, note, look, from, to, cuts }) => {
    const room = { after: span - (to ?? span), before: from, inside: (to ?? span) - from };
    const side = Object.entries(room).reduce((best, each) => (each[1] > best[1] ? each : best))[0];
    const time = to === null ? 'ongoing' : look.includes('point') ? `at ${ms(from)}` : ms(to - from);
    const item = el(
      'li',
      { className: 'row', title: [name, note].filter(Boolean).join(': ') },
      el('span', 'name', name),
      el('i', `bar ${look}${to === null ? ' ongoing' : ''}${cuts ? ' cuts' : ''}`),
      note && el('span', `note ${side}`, note),
      el('span', 'time', time),
    );
    return place(item, from, to);
  });
  const lines = cuts.map(({ from }) =>
    place(el('li', { className: 'cut-line', ariaHidden: 'true' }), from, from),
  );
  list.replaceChildren(...items, ...lines);
}

/** The style sheet does the arithmetic, so a frame changes only `--now`. @param {HTMLElement} element @param {number} from @param {number | null} to */
function place(element, from, to) {
  element.style.setProperty('--from', String(from));
  element.style.setProperty('--to', to === null ? 'var(--now)' : String(to));
  return element;
}

/** @param {'reflex' | 'deliberative'} lane @param {string} value @param {string} caption */
function figure(lane, value, caption) {
  setText(byId(`${lane}-figure`), value);
  setText(byId(`${lane}-caption`), caption);
}
