/** @import { Inbox } from '../overview' */
import { conversationLink } from './address.js';
import { isFinal, json } from './api.js';
import { ApprovalCard } from './approval-card.js';
import { conversationRow } from './conversations.js';
import { asText, byId, el, setText, when } from './dom.js';
import { sleep } from './follow.js';
import { adviceOn } from './panels.js';

const POLL_MS = 2000;
const MAX_SETTLED_CARDS = 50;
const TITLE = document.title;

/** @type {Map<string, ApprovalCard>} By approval id. */
const cards = new Map();
let following = new AbortController();
let listed = '';

/** Clears the inbox and follows it afresh. It polls, so that a hidden tab keeps its count without holding a connection. */
export async function followInbox() {
  following.abort();
  const { signal } = (following = new AbortController());
  draw({ reviews: [], conversations: [], more: false });
  tidyInbox();
  byId('inbox-empty').hidden = true;
  while (!signal.aborted) {
    try {
      /** @type {Inbox} */
      const inbox = await json('v1/console/inbox');
      if (signal.aborted) return;
      draw(inbox);
    } catch (error) {
      if (signal.aborted) return;
      setText(byId('inbox-problem'), adviceOn(error));
      byId('inbox-empty').hidden = true;
      if (isFinal(error)) return;
    }
    await sleep(POLL_MS);
  }
}

/** A settled review keeps its place until this is called, so that no other slides under the pointer. */
export function tidyInbox() {
  for (const [id, card] of cards) {
    if (!card.settled) continue;
    card.element.remove();
    cards.delete(id);
  }
}

/** @param {Inbox} inbox */
function draw({ reviews, conversations, more }) {
  const count = reviews.length + conversations.length;
  const shown = count === 0 ? '' : `${count}${more ? '+' : ''}`;
  document.title = shown ? `(${shown}) ${TITLE}` : TITLE;
  setText(byId('inbox-count'), shown);
  setText(byId('inbox-problem'), '');
  byId('inbox-empty').hidden = count > 0;
  byId('inbox-more').hidden = !more;
  drawReviews(reviews);

  const list = byId('handed-over');
  if (listed === JSON.stringify(conversations)) return;
  listed = JSON.stringify(conversations);
  const focused = list.querySelector('a:focus')?.getAttribute('href');
  list.replaceChildren(...conversations.map(conversationRow));
  [...list.querySelectorAll('a')].find((link) => link.getAttribute('href') === focused)?.focus();
}

/** A card is never redrawn, because someone may be typing in it. @param {Inbox['reviews']} reviews */
function drawReviews(reviews) {
  const waiting = new Set(reviews.map(({ approval_id }) => approval_id));
  for (const [id, card] of cards) if (!waiting.has(id) && !card.settled) card.settle('no_longer_waiting');
  if (cards.size > waiting.size + MAX_SETTLED_CARDS) tidyInbox();
  for (const review of reviews) {
    if (cards.has(review.approval_id)) continue;
    const { conversation_id: id, speaker, asked_at } = review;
    const card = new ApprovalCard(id, review);
    const asker = el(
      'p',
      {},
      el('bdi', {}, asText(speaker)),
      ' asked in ',
      conversationLink(id),
      `, ${when(asked_at)}`,
    );
    card.element.firstElementChild?.after(asker);
    cards.set(review.approval_id, card);
    byId('reviews').append(card.element);
  }
}
