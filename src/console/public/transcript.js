/** @import { ApprovalView, LoggedEvent, Outcome } from '../../conversation/log/log-events' */
import { asText, badge, byId, el, facts } from './dom.js';

const MAX_ITEMS_SHOWN = 500;
const NEAR_THE_END_PX = 80;
const LANES = { reflex: 'reflex', reply: 'deliberative', notice: 'notice' };

/** The chat's bubbles, approval cards and reports. */
export class Transcript {
  #list = byId('bubbles');
  #scroller = byId('transcript');
  #answer;
  #following = true;
  /** @type {HTMLElement | undefined} Waits for the turn to close, so that it stands under the answer. */
  #credit;

  /** @param {(approval: ApprovalView, approve: boolean) => void} answer */
  constructor(answer) {
    this.#answer = answer;
    this.#list.replaceChildren();
    let lastTop = 0;
    this.#scroller.onscroll = () => {
      const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
      if (scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX) this.#following = true;
      else if (scrollTop < lastTop) this.#following = false;
      lastTop = scrollTop;
    };
  }

  /** @param {LoggedEvent[]} events */
  add(events) {
    for (const event of events) this.#list.append(...this.#itemsFor(event));
    while (this.#list.childElementCount > MAX_ITEMS_SHOWN) this.#list.firstElementChild?.remove();
  }

  /** Keeps the end in view, unless the reader has scrolled away from it. */
  follow(force = false) {
    this.#following ||= force;
    if (this.#following) this.#scroller.scrollTop = this.#scroller.scrollHeight;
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

  /** The first event of an approval makes its card. Later ones move its deadline, or settle it. @param {ApprovalView} approval */
  #approval(approval) {
    const { approval_id, skill_id, arguments: args, state, policy, speaker, expires_at } = approval;
    const id = `approval-${approval_id}`;
    const card = document.getElementById(id);
    if (state !== 'pending') {
      if (card?.contains(document.activeElement)) byId('text').focus();
      card?.querySelector('.actions')?.remove();
      card?.querySelector('.badge')?.replaceWith(badge(state));
      return [];
    }
    const who = policy === 'review' ? 'an admin' : speaker;
    const until = new Date(expires_at).toLocaleTimeString([], { timeStyle: 'short' });
    const hint = el('span', 'hint', `For ${who}, until ${until}`);
    if (card) {
      card.querySelector('.hint')?.replaceWith(hint);
      return [];
    }
    const made = el(
      'div',
      { id, className: 'approval', role: 'group', ariaLabel: `Approval for ${skill_id}` },
      el('header', {}, el('code', {}, skill_id), badge(state)),
      facts(Object.entries(args).map(([name, value]) => [asText(name), asText(value)])),
      el(
        'div',
        'actions',
        el('button', { className: 'primary', onclick: () => this.#answer(approval, true) }, 'Approve'),
        el('button', { onclick: () => this.#answer(approval, false) }, 'Deny'),
        hint,
      ),
    );
    return [made];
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
