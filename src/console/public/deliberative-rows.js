/** @import { Receipt } from '../../reflex' */
/** @import { Verdict } from '../trace' */
/** @import { Row } from './timeline.js' */
/** @import { Entry, Turn } from './turns.js' */
import { ruleName } from './dom.js';
import { isOpen } from './turns.js';

/** An aborted model call ends well within this time. */
const ABORT_WITHIN_MS = 100;
const NEVER_SENT = { look: 'dropped', note: 'never sent' };

/** @param {Turn} turn @param {Verdict[]} verdicts */
export function deliberativeRows({ id, entries, start }, verdicts) {
  // The audit chain outlives an erased conversation, whose turn ids are then used again.
  const own = verdicts.filter(({ turn_id, at }) => turn_id === id && Date.parse(at) >= start);
  const lane = new Lane(own);
  for (const entry of entries) lane.read(entry, Date.parse(entry.at) - start);
  const marks = own.map((verdict) => {
    const at = Date.parse(verdict.at) - start;
    const note =
      verdict.kind === 'grant'
        ? `${verdict.skill_id}, ${verdict.approved_by ? `approved by ${verdict.approved_by}` : 'allowed by policy'}`
        : `${verdict.skill_id}: ${verdict.reason.replaceAll('_', ' ')}`;
    return point(verdict.kind, note + raisedBy(verdict), at, verdict.kind);
  });
  // A grant comes before its skill, also within one millisecond.
  return [...marks, ...lane.rows].sort((a, b) => a.from - b.from);
}

/** @param {{ rule?: string }} call */
const raisedBy = ({ rule }) => (rule ? ` · raised by ${ruleName(rule)}` : '');

/** @param {string} name @param {string} note @param {number} at @returns {Row} */
const point = (name, note, at, look = '') => ({ name, note, look: `point ${look}`, from: at, to: at });

/** Reads a turn's entries in order, and works out how each piece of work ended. */
class Lane {
  /** @type {Row[]} */
  rows = [];
  /** @type {Map<number, Row>} Model and skill calls that are under way, by unit. */
  running = new Map();
  /** @type {Map<string, Row>} Skill calls and approvals. */
  byId = new Map();
  /** @type {Row[]} Answers begun beside a plan, whose fate is not yet known. A slow read-ahead makes two. */
  drafts = [];
  /** @type {Row | undefined} */
  hold;
  /** A message has come since the last draft was begun. */
  steered = false;

  /** @param {Verdict[]} verdicts */
  constructor(verdicts) {
    this.verdicts = verdicts;
  }

  /** @param {Entry} entry @param {number} at */
  read(entry, at) {
    switch (entry.type) {
      case 'work_started':
        return void this.running.set(entry.unit, this.startWork(entry.kind, entry.label ?? '', at));
      case 'work_finished': {
        const row = this.running.get(entry.unit);
        if (row) row.to = at;
        return void this.running.delete(entry.unit);
      }
      case 'restarted':
        return this.cut('a restart', at);
      case 'turn_failing':
        return this.cut('a time-out or a fault', at);
      case 'receipt':
        return this.react(entry.receipt, at);
      case 'skill': {
        const row = this.byId.get(entry.call_id);
        const result = entry.status === 'success' ? entry.summary : `${entry.status}: ${entry.summary}`;
        const note = entry.ahead ? `ran ahead of the plan · ${result}` : result;
        if (row) return void (row.note = row.look.includes('cut') ? `${row.note} · ${note}` : note);
        this.dropDrafts();
        return void this.rows.push(
          point(entry.skill_id, note, at, entry.status === 'success' ? 'skill' : 'refusal'),
        );
      }
      case 'approval': {
        this.dropDrafts();
        const row = this.byId.get(entry.approval_id) ?? this.open('approval', 'wait', at);
        this.byId.set(entry.approval_id, row);
        row.note = `${entry.skill_id}: ${entry.state}${raisedBy(entry)}`;
        return void (row.to = entry.state === 'pending' ? null : at);
      }
      case 'bubble':
        if (entry.kind === 'reply') this.markAnswer();
        if (entry.kind !== 'reflex') this.rows.push(point(entry.kind, `“${entry.text}”`, at));
        return;
      case 'values_check': {
        const note = [`${entry.skill_id}: ${entry.verdict}`, ...entry.values].join(' · ');
        return void this.rows.push(
          point('values check', note, at, entry.verdict === 'clear' ? '' : 'refusal'),
        );
      }
      case 'handover':
        if (entry.to === 'staff') this.cut('a handover', at);
        return void this.rows.push(point('handover', `to ${entry.to}`, at));
      case 'reflection':
        return void this.rows.push(point('reflection', entry.text, at));
      case 'turn':
        if (entry.state === 'paused') return void (this.hold ??= this.open('held', 'wait', at));
        if (this.hold) this.hold.to = at;
        this.hold = undefined;
        if (isOpen(entry.state)) return;
        this.settleDrafts(NEVER_SENT);
        for (const row of this.rows) row.to ??= at;
    }
  }

  /** @param {'model' | 'skill'} kind @param {string} label @param {number} at */
  startWork(kind, label, at) {
    if (kind === 'model') return this.startModelCall(label, at);
    this.dropDrafts();
    const verdict = this.verdicts.find(({ call_id }) => call_id === label);
    const row = this.open(verdict?.skill_id ?? 'skill', kind, at);
    this.byId.set(label, row);
    return row;
  }

  /** @param {string} label @param {number} at */
  startModelCall(label, at) {
    const plans = [...this.running.values()].filter(({ name }) => name === 'plan').length;
    if (this.steered) this.settleDrafts(NEVER_SENT);
    // A new plan does not end a draft: after a read that ran ahead, the draft is kept while the planner is asked again.
    if (label === 'plan') return this.open(label, 'model', at);
    if (label !== 'answer' || plans === 0) {
      this.settleDrafts(NEVER_SENT);
      return this.open(label, 'model', at);
    }
    // Two plans run at once only when a read that ran ahead has ended late. Either one's draft may then be sent.
    if (plans === 1) this.dropDrafts();
    for (const earlier of this.drafts) earlier.note = 'begun before the read came in';
    const draft = this.open('answer draft', 'model', at);
    this.drafts.push(draft);
    this.steered = false;
    return draft;
  }

  /**
   * The trace does not say which of two drafts was sent. If the first was, the second plan was aborted as the first
   * plan ended. So a second plan that ran on shows that the second draft was sent, and otherwise it is unknown.
   */
  markAnswer() {
    const [firstPlan, secondPlan] = this.rows.filter(({ name }) => name === 'plan').slice(-2);
    const ranOn = (secondPlan?.to ?? 0) - (firstPlan?.to ?? Infinity) > ABORT_WITHIN_MS;
    if (this.drafts.length > 1 && !ranOn)
      return this.settleDrafts({ note: 'one of the two drafts was sent' });
    const answer = this.drafts.pop();
    if (answer) answer.name = 'answer';
    this.dropDrafts();
  }

  /** @param {Receipt} receipt @param {number} at */
  react({ actions, cancelled_work_units }, at) {
    this.steered ||= actions.includes('forward_to_reasoner');
    if (cancelled_work_units === 0) return;
    if (actions.includes('request_cancel')) this.cut('a stop', at);
    // A message lets running skills finish.
    else this.cut('a new message', at, ['model']);
  }

  /** @param {string} cause @param {number} at */
  cut(cause, at, kinds = ['model', 'skill']) {
    // A draft that is still running is shown as cut off instead.
    this.drafts = this.drafts.filter(({ to }) => to !== null);
    this.settleDrafts(NEVER_SENT);
    for (const [unit, row] of this.running) {
      if (!kinds.includes(row.look)) continue;
      Object.assign(row, { look: 'cut', note: `cut off by ${cause}`, to: at });
      this.running.delete(unit);
    }
  }

  dropDrafts() {
    this.settleDrafts({ look: 'dropped', note: 'dropped: the plan called a skill' });
  }

  /** @param {Partial<Row>} fate */
  settleDrafts(fate) {
    for (const draft of this.drafts.splice(0)) Object.assign(draft, fate);
  }

  /** @param {string} name @param {string} look @param {number} at */
  open(name, look, at) {
    /** @type {Row} */
    const row = { name, note: '', look, from: at, to: null };
    this.rows.push(row);
    return row;
  }
}
