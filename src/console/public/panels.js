/** @import { ChainedEntry, Verification } from '../../authority/audit-chain' */
/** @import { Child } from './dom.js' */
import { Refusal, json, reasonOf } from './api.js';
import { asText, badge, el } from './dom.js';
import { currentKey } from './key.js';

const ROWS_PER_PAGE = 50;
const HASH_CHARS_SHOWN = 12;

/** @type {WeakMap<HTMLElement, Promise<Node[]>>} */
const latest = new WeakMap();

/** Fills `target` with what is being loaded, or with why it could not be. @param {HTMLElement} target @param {Promise<Node[]>} content */
export async function fill(target, content) {
  latest.set(target, content);
  const nodes = await content.catch((error) => [trouble(error)]);
  if (latest.get(target) === content) target.replaceChildren(...nodes);
}

/** @param {unknown} error */
function trouble(error) {
  const refused = error instanceof Refusal && error.status === 403 && currentKey() !== null;
  const advice = refused
    ? 'Your key is not an admin key, so it cannot see this. Use Key, above, to change it. '
    : '';
  return el('p', { className: 'problem', role: 'alert' }, advice + reasonOf(error));
}

/** @param {string[]} headings @param {Child[][]} rows */
function table(headings, rows) {
  const head = el('tr', {}, ...headings.map((heading) => el('th', { scope: 'col' }, heading)));
  const body = rows.map((cells) => el('tr', {}, ...cells.map((cell) => el('td', {}, cell))));
  return el('table', {}, el('thead', {}, head), el('tbody', {}, ...body));
}

/** A button that puts other content in its panel. @param {string} label @param {() => Promise<Node[]>} load */
function pager(label, load) {
  const button = el('button', {}, label);
  button.onclick = () => {
    const panel = button.closest('[role=tabpanel]');
    if (panel instanceof HTMLElement) void fill(panel, load()).then(() => panel.focus());
  };
  return button;
}

/** @param {string} time */
const when = (time) => new Date(time).toLocaleString([], { dateStyle: 'short', timeStyle: 'medium' });
/** @param {Child} main @param {Child} detail */
const twoLines = (main, detail) => el('div', {}, main, el('p', 'hint', detail));

/** @param {(id: string) => void} open @param {string} [after] @returns {Promise<Node[]>} */
export async function conversationsPanel(open, after) {
  const query = new URLSearchParams({ limit: String(ROWS_PER_PAGE), ...(after && { after }) });
  /** @type {{ conversations: { id: string, busy: boolean, updated_at: string }[], cursor: string }} */
  const { conversations, cursor } = await json(`v1/conversations?${query}`);
  if (conversations.length === 0)
    return [el('p', 'hint', after ? 'There are no more.' : 'No conversations yet.')];
  const rows = conversations.map(({ id, busy, updated_at }) => [
    el('button', { className: 'link', onclick: () => open(id) }, id),
    badge(busy ? 'busy' : 'idle'),
    when(updated_at),
  ]);
  const next =
    rows.length === ROWS_PER_PAGE ? [pager('Next page', () => conversationsPanel(open, cursor))] : [];
  return [table(['Conversation', 'State', 'Last active'], rows), ...next];
}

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

/** The newest page, or the one around the damage. */
export async function auditPanel() {
  /** @type {Verification} */
  const check = await json('v1/audit/verify');
  const count = `${check.entries} ${check.entries === 1 ? 'entry' : 'entries'}`;
  const summary = check.valid
    ? el('p', 'verdict', badge('verified'), `${count}, head `, el('code', {}, check.head))
    : el('p', 'verdict', badge('broken'), `Entry ${check.first_bad_entry} is bad. ${check.reason}`);
  return auditPage(summary, check.valid ? check.entries : check.first_bad_entry + ROWS_PER_PAGE / 2);
}

/** @param {Node} summary @param {number} through @returns {Promise<Node[]>} */
async function auditPage(summary, through) {
  const after = Math.max(0, through - ROWS_PER_PAGE);
  /** @type {{ entries: ChainedEntry[] }} */
  const { entries } = await json(`v1/audit?after=${after}&limit=${Math.max(1, through - after)}`);
  if (entries.length === 0)
    return [summary, el('p', 'hint', 'Grants, refusals and outcomes will appear here.')];
  const rows = entries
    .toReversed()
    .map((entry) => [
      String(entry.position),
      badge(entry.kind),
      entry.kind !== 'unreadable' &&
        twoLines(accountOf(entry), `${entry.conversation_id} · ${when(entry.at)}`),
      el('code', { title: entry.hash }, entry.hash.slice(0, HASH_CHARS_SHOWN)),
    ]);
  const older = after > 0 ? [pager('Older entries', () => auditPage(summary, after))] : [];
  return [summary, table(['No.', 'Kind', 'What', 'Hash'], rows), ...older];
}

/** @param {Exclude<ChainedEntry, { kind: 'unreadable' }>} entry */
function accountOf(entry) {
  switch (entry.kind) {
    case 'grant':
      return `${entry.skill_id} for ${entry.speaker}: ${entry.policy}${entry.approved_by ? `, approved by ${entry.approved_by}` : ''}`;
    case 'refusal':
      return `${entry.skill_id} for ${entry.speaker}: ${entry.reason.replaceAll('_', ' ')}`;
    case 'outcome':
      return `${entry.skill_id}: ${entry.status}`;
    case 'erasure':
      return 'The conversation was erased';
  }
}

export async function settingsPanel() {
  const rows = Object.entries(await json('v1/config')).map(([name, value]) => [
    el('code', {}, name),
    value === null ? el('span', 'hint', 'unset') : asText(value),
  ]);
  return [el('p', 'hint', 'The settings in force, with secrets masked.'), table(['Setting', 'Value'], rows)];
}
