/** @import { Child } from './dom.js' */
import { updateAddress } from './address.js';
import { Refusal, json, reasonOf } from './api.js';
import { badge, el, field } from './dom.js';
import { currentKey } from './key.js';

const TYPING_PAUSE_MS = 250;

/** @type {Map<HTMLElement, Promise<(Node | string)[]>>} */
const latest = new Map();

/**
 * Fills `target` with what is being loaded, or with why it could not be.
 * @param {HTMLElement} target @param {Promise<(Node | string)[]>} content
 * @param {{ quietly?: boolean }} options `quietly` leaves it to a neighbour to say that the key was refused.
 */
export async function fill(target, content, { quietly = false } = {}) {
  latest.set(target, content);
  const nodes = await content.catch((error) =>
    quietly && error instanceof Refusal && [401, 403].includes(error.status)
      ? []
      : [el('p', { className: 'problem', role: 'alert' }, adviceOn(error))],
  );
  if (latest.get(target) === content) target.replaceChildren(...nodes);
}

/** Removes all that `fill` has shown, or is about to. */
export function emptyPanels() {
  for (const target of latest.keys()) target.replaceChildren();
  latest.clear();
}

/** @param {unknown} error */
export function adviceOn(error) {
  const refused = error instanceof Refusal && error.status === 403 && currentKey() !== null;
  return refused
    ? 'Your key is not an admin key, so it cannot see this. Use Key, above, to change it.'
    : reasonOf(error);
}

/** A field whose value is kept in the address, under its id. @param {string} id @param {() => void} onChange called when typing pauses. */
export function filterField(id, onChange) {
  const input = field(id);
  let timer = 0;
  input.oninput = () => {
    updateAddress({ [id]: input.value });
    clearTimeout(timer);
    timer = window.setTimeout(onChange, TYPING_PAUSE_MS);
  };
  return input;
}

/** @param {string[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  const head = el('tr', {}, ...headings.map((heading) => el('th', { scope: 'col' }, heading)));
  const body = rows.map((cells) => el('tr', {}, ...cells.map((cell) => el('td', {}, cell))));
  return el('table', {}, el('thead', {}, head), el('tbody', {}, ...body));
}

/**
 * Buttons that put a newer or an older page in `list`, and show its top.
 * @template End
 * @param {HTMLElement} list @param {(trail: End[]) => Promise<Node[]>} page
 * @param {End[]} trail where each earlier page ended. @param {End | false} end where this one ends, unless it is the last.
 */
export function pager(list, page, trail, end) {
  /** @param {End[]} next */
  async function turnTo(next) {
    await fill(list, page(next));
    const panel = list.parentElement;
    panel?.focus({ preventScroll: true });
    panel?.scrollTo(0, 0);
    panel?.parentElement?.scrollIntoView();
  }
  const newer = trail.length > 0 && el('button', { onclick: () => turnTo(trail.slice(0, -1)) }, 'Newer');
  const older = end !== false && el('button', { onclick: () => turnTo([...trail, end]) }, 'Older');
  return el('div', 'actions', newer, older);
}

/** @param {Child} main @param {Child} detail */
export const twoLines = (main, detail) => el('div', {}, main, el('p', 'hint', detail));

export async function skillsPanel() {
  /** @type {{ skills: { id: string, description: string, effect: string, policy: string, open_to_guests: boolean }[] }} */
  const { skills } = await json('v1/skills');
  const rows = skills.map(({ id, description, effect, policy, open_to_guests }) => [
    twoLines(el('code', {}, id), description),
    effect,
    twoLines(badge(policy), !open_to_guests && 'owners only'),
  ]);
  return [
    el(
      'p',
      'hint',
      'Policy comes from the settings alone. Nothing that a model or a tool says can widen it.',
    ),
    table(['Skill', 'Effect', 'Policy'], rows),
  ];
}
