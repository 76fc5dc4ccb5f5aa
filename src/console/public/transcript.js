/** @import { ApprovalView, LoggedEvent, Outcome } from '../../conversation/log/log-events' */
import { ApprovalCard } from './approval-card.js';
import { byId, el } from './dom.js';

const MAX_ITEMS_SHOWN = 500;
const NEAR_THE_END_PX = 80;
const LANES = { reflex: 'reflex', reply: 'deliberative', notice: 'notice' };

/** The chat's bubbles, approval cards and reports. */
export class Transcript {
  #list = byId('bubbles');
  #scroller = byId('transcript');
  #marker = byId('unread');
  #id;
  #speaker;
  /** @type {Map<string, ApprovalCard>} Those that are pending. */
  #cards = new Map();
  #following = true;
  #lastTop = 0;
  /** @type {HTMLElement | undefined} Waits for the turn to close, so that it stands under the answer. */
  #credit;

  /** @param {string} id @param {() => string | undefined} [speaker] who is chatting, unless this is staff mode. */
  constructor(id, speaker) {
    this.#id = id;
    this.#speaker = speaker;
    this.#marker.hidden = true;
    this.#marker.onclick = () => {
      this.follow(true);
      this.#scroller.focus();
    };
    this.#list.replaceChildren();
    this.#scroller.onscroll = () => this.#noteScroll();
  }

  /** @param {LoggedEvent[]} events */
  add(events) {
    // A scroll event comes only with the next frame.
    this.#noteScroll();
    const items = events.flatMap((event) => this.#itemsFor(event));
    this.#list.append(...items);
    if (items.length > 0 && !this.#following) this.#marker.hidden = false;
    while (this.#list.childElementCount > MAX_ITEMS_SHOWN) this.#list.firstElementChild?.remove();
  }

  /** Keeps the end in view, unless the reader has scrolled away from it. */
  follow(force = false) {
    this.#noteScroll();
    this.#following ||= force;
    this.#marker.hidden ||= this.#following;
    if (this.#following) this.#scroller.scrollTop = this.#scroller.scrollHeight;
    this.#lastTop = this.#scroller.scrollTop;
  }

  #noteScroll() {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
    if (scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX) this.#following = true;
    else if (scrollTop < this.#lastTop) this.#following = false;
    this.#lastTop = scrollTop;
    this.#marker.hidden ||= this.#following;
  }

  /** @param {LoggedEvent} event @returns {HTMLElement[]} */
  #itemsFor(event) {
    switch (event.type) {
      case 'message':
        return [this.#bubble('person', event.speaker_name ?? event.speaker, event.text)];
      case 'bubble':
        return [
          this.#bubble(
            LANES[event.kind],
            event.author ? `${event.author} (staff)` : LANES[event.kind],
            event.text,
          ),
        ];
      case 'handover':
        return [el('p', 'aside', event.to === 'staff' ? 'Handed to staff' : 'Handed back to the agent')];
      case 'approval':
        return this.#approval(event);
      case 'skill':
        this.#credit = creditIn(event.details) ?? this.#credit;
        return [];
      case 'turn': {
        if (event.state !== 'completed' && event.state !== 'cancelled' && event.state !== 'failed') return [];
        const credit = this.#credit ? [this.#credit] : [];
        this.#credit = undefined;
        return event.state === 'completed' ? credit : [...credit, report(event.state, event.outcome)];
      }
      default:
        return [];
    }
  }

  /** @param {string} look @param {string} from @param {string} text */
  #bubble(look, from, text) {
    const last = this.#list.lastElementChild;
    const repeats = last?.classList.contains(look) && last.firstChild?.textContent === from;
    const caption = el('span', repeats ? 'unseen' : 'from', from);
    return el('div', `bubble ${look}`, caption, el('p', { dir: 'auto' }, text));
  }

  /** The first event of an approval makes its card. @param {ApprovalView} approval */
  #approval(approval) {
    const { approval_id: id, state } = approval;
    const card = this.#cards.get(id);
    card?.update(approval);
    if (state !== 'pending') this.#cards.delete(id);
    if (card || state !== 'pending') return [];
    const made = new ApprovalCard(this.#id, approval, this.#speaker);
    this.#cards.set(id, made);
    return [made.element];
  }
}

/** @param {'cancelled' | 'failed'} state @param {Outcome | undefined} outcome */
function report(state, outcome) {
  const parts = Object.entries(outcome ?? {})
    .filter(([, calls]) => calls.length > 0)
    .map(([ending, calls]) => `${ending}: ${calls.map(({ skill_id }) => skill_id).join(', ')}`);
  const nothing = outcome && parts.length === 0 ? ['no skill had started'] : [];
  return el('p', 'aside', [state === 'cancelled' ? 'Stopped' : 'Failed', ...parts, ...nothing].join(' · '));
}

/** The link is fixed: no address from a tool is ever made into one. @param {unknown} details */
function creditIn(details) {
  const { credit } = /** @type {{ credit?: unknown }} */ (details ?? {});
  if (typeof credit !== 'string') return undefined;
  const link = { href: 'https://open-meteo.com/', target: '_blank', rel: 'noreferrer' };
  return el(
    'p',
    'aside',
    credit.includes('Open-Meteo') ? el('a', link, credit.replace(` (${link.href})`, '')) : credit,
  );
}
