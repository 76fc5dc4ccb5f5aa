/** @import { ChainedEntry, Verification } from '../../authority/audit-chain' */
/** @import { Found } from '../search-back' */
import { address, conversationLink } from './address.js';
import { json, queryOf } from './api.js';
import { badge, byId, el, ruleName, when } from './dom.js';
import { fill, filterField, pager, table, twoLines } from './panels.js';

const HASH_CHARS_SHOWN = 12;
const ENTRIES_PAST_DAMAGE = 3;

const list = byId('audit-list');
const showEntries = () => void fill(list, page([]));
const filters = {
  search: filterField('audit-search', showEntries),
  kind: filterField('audit-kind', showEntries),
  conversation_id: filterField('audit-conversation', showEntries),
};

export function showAudit() {
  for (const filter of Object.values(filters)) filter.value = address().get(filter.id) ?? '';
  byId('verdict').replaceChildren(badge('checking'));
  void fill(byId('verdict'), verdict(), { quietly: true });
  showEntries();
}

async function verdict() {
  /** @type {Verification} */
  const check = await json('v1/audit/verify');
  const count = `${check.entries} ${check.entries === 1 ? 'entry' : 'entries'}`;
  if (check.valid)
    return [
      badge('verified'),
      `${count} at ${when(new Date().toISOString())}, head `,
      el('code', {}, check.head),
    ];
  const show = () => {
    for (const filter of Object.values(filters)) filter.value = '';
    void fill(list, page([check.first_bad_entry + ENTRIES_PAST_DAMAGE]));
  };
  return [
    badge('broken'),
    `Entry ${check.first_bad_entry} is bad. ${check.reason} `,
    el('button', { onclick: show }, 'Show it'),
  ];
}

/** @param {number[]} trail where each earlier page ended. @returns {Promise<Node[]>} */
async function page(trail) {
  const chosen = Object.fromEntries(Object.entries(filters).map(([name, { value }]) => [name, value.trim()]));
  /** @type {Found<ChainedEntry>} */
  const { items, before } = await json(`v1/console/audit?${queryOf({ ...chosen, before: trail.at(-1) })}`);
  const rows = items.map((entry) => [
    String(entry.position),
    badge(entry.kind),
    entry.kind !== 'unreadable' &&
      twoLines(
        accountOf(entry).filter(Boolean).join(', '),
        el('span', {}, conversationLink(entry.conversation_id), ` · ${when(entry.at)}`),
      ),
    el('code', { title: entry.hash }, entry.hash.slice(0, HASH_CHARS_SHOWN)),
  ]);
  const nothing = before
    ? 'None in this stretch. Try Older.'
    : Object.values(chosen).some(Boolean)
      ? 'None found.'
      : 'Grants, refusals and outcomes will appear here.';
  return [
    rows.length > 0 ? table(['No.', 'Kind', 'What', 'Hash'], rows) : el('p', 'hint', nothing),
    pager(list, page, trail, before ?? false),
  ];
}

/** @param {Exclude<ChainedEntry, { kind: 'unreadable' }>} entry */
function accountOf(entry) {
  if (entry.kind === 'erasure') return ['The conversation was erased'];
  if (entry.kind === 'outcome') return [`${entry.skill_id}: ${entry.status}`];
  return [
    `${entry.skill_id} for ${entry.speaker}: ${entry.kind === 'grant' ? entry.policy : entry.reason.replaceAll('_', ' ')}`,
    entry.rule && `raised by ${ruleName(entry.rule)}`,
    entry.approved_by && `approved by ${entry.approved_by}`,
    entry.denied_by && `declined by ${entry.denied_by}`,
    entry.answer_reason && `“${entry.answer_reason}”`,
  ];
}
