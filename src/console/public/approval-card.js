/** @import { ApprovalView } from '../../conversation/log/log-events' */
import { conversationPath, json, reasonOf } from './api.js';
import { asText, badge, el, facts, ruleName, setText, when } from './dom.js';
import { nameIn, staffNameField } from './staff-name.js';

const MAX_REASON_CHARS = 1000;

/** A call that waits for an answer, exactly as it would run. The style sheet shows each viewer the answers that are theirs. */
export class ApprovalCard {
  #badge = badge('pending');
  #deadline = el('p', 'hint');
  #problem = el('p', { className: 'problem', role: 'alert' });
  #answers = el('fieldset', 'answers');
  #answering = false;
  #path;
  settled = false;

  /** @param {string} conversationId @param {ApprovalView} approval @param {() => string | undefined} [speaker] who is chatting, if anyone is. */
  constructor(conversationId, approval, speaker) {
    const { approval_id, skill_id, arguments: args, policy, rule } = approval;
    this.#path = `${conversationPath(conversationId)}/approvals/${encodeURIComponent(approval_id)}`;
    if (policy === 'review') this.#answers.append(this.#staffAnswers());
    if (speaker) this.#answers.append(this.#askerAnswers(policy, speaker));
    this.element = el(
      'div',
      { className: 'approval', role: 'group', ariaLabel: `Approval for ${skill_id}`, tabIndex: -1 },
      el('header', {}, el('code', {}, skill_id), this.#badge),
      facts(Object.entries(args).map(([name, value]) => [asText(name), asText(value)])),
      rule && el('p', 'hint', `Raised by ${ruleName(rule)}`),
      this.#deadline,
      this.#answers,
      this.#problem,
    );
    this.update(approval);
  }

  /** A later event moves its deadline, or settles it. @param {ApprovalView} approval */
  update({ state, policy, speaker, expires_at, answered_by, reason }) {
    if (state === 'pending')
      return setText(
        this.#deadline,
        `For ${policy === 'review' ? 'staff' : asText(speaker)}, until ${when(expires_at)}`,
      );
    this.settle(state);
    setText(this.#deadline, [answered_by && `Answered by ${answered_by}`, reason].filter(Boolean).join(': '));
  }

  /** @param {string} state */
  settle(state) {
    if (this.#answers.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    this.settled = this.#answers.disabled = true;
    badge(state, this.#badge);
  }

  #staffAnswers() {
    const name = staffNameField();
    const reason = el('input', { maxLength: MAX_REASON_CHARS, dir: 'auto', autocomplete: 'off' });
    const answer = (/** @type {boolean} */ approve) => {
      const speaker = nameIn(name);
      if (speaker) void this.#answer({ approve, speaker, reason: reason.value });
    };
    return el(
      'div',
      'as-staff',
      el('label', {}, 'Your name', name),
      el('label', {}, 'Reason, which they may be told', reason),
      el(
        'div',
        'actions',
        el('button', { className: 'primary', onclick: () => answer(true) }, 'Approve'),
        el('button', { onclick: () => answer(false) }, 'Decline'),
      ),
    );
  }

  /** Whoever asked may withdraw a review, but not approve it. @param {ApprovalView['policy']} policy @param {() => string | undefined} speaker */
  #askerAnswers(policy, speaker) {
    const answer = (/** @type {boolean} */ approve) => void this.#answer({ approve, speaker: speaker() });
    return el(
      'div',
      `actions ${policy}`,
      policy === 'confirm' && el('button', { className: 'primary', onclick: () => answer(true) }, 'Approve'),
      el('button', { onclick: () => answer(false) }, policy === 'confirm' ? 'Deny' : 'Withdraw'),
    );
  }

  /** @param {object} body */
  async #answer(body) {
    if (this.#answering) return;
    this.#answering = true;
    setText(this.#problem, '');
    try {
      this.update(await json(this.#path, body));
    } catch (error) {
      setText(this.#problem, reasonOf(error));
    }
    this.#answering = false;
  }
}
