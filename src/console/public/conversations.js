/** @import { ConversationSummary } from '../overview' */
/** @import { Found } from '../search-back' */
import { address, conversationLink } from './address.js';
import { json, queryOf } from './api.js';
import { badge, byId, el, when } from './dom.js';
import { fill, filterField, pager } from './panels.js';

const search = filterField('find', showConversations);

export function showConversations() {
  search.value = address().get('find') ?? '';
  void fill(byId('conversation-list'), page([]));
}

/** @param {{ before: number, shown: string[] }[]} trail each earlier page's end, and the conversations on it. @returns {Promise<Node[]>} */
async function page(trail) {
  const words = search.value.trim();
  /** @type {Found<ConversationSummary>} */
  const { items, before } = await json(
    `v1/console/conversations?${queryOf({ search: words, before: trail.at(-1)?.before })}`,
  );
  const fresh = items.filter(({ id }) => !trail.some(({ shown }) => shown.includes(id)));
  const nothing = before
    ? 'None in this stretch. Try Older.'
    : trail.length > 0
      ? 'There are no more.'
      : words
        ? 'None found.'
        : 'No conversations yet.';
  const end = before !== null && { before, shown: fresh.map(({ id }) => id) };
  return [
    fresh.length > 0 ? el('ul', 'summaries', ...fresh.map(conversationRow)) : el('p', 'hint', nothing),
    pager(byId('conversation-list'), page, trail, end),
  ];
}

/** @param {ConversationSummary} summary */
export function conversationRow({ id, speakers, preview, state, updated_at }) {
  return el(
    'li',
    {},
    el('header', {}, conversationLink(id, speakers.join(', ') || id), badge(state)),
    preview && el('p', { dir: 'auto' }, preview),
    el('p', 'hint', el('bdi', {}, id), ` · ${when(updated_at)}`),
  );
}
