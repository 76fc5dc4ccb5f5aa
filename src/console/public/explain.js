/** @import { EdgeResponse } from '../../edge/agents/edge-response' */
import { json } from './api.js';
import { badge, byId, el, facts, field, ms } from './dom.js';
import { fill } from './panels.js';

/** @typedef {{ control: string, tone: string, approval: string, local_plan: { skill_id: string, arguments: object }[] }} Reading */

export function setUpExplain() {
  byId('explain-form').onsubmit = (event) => {
    event.preventDefault();
    void fill(
      byId('explanation'),
      explain(field('explain-text').value, field('explain-language').value.trim()),
    );
  };
}

/** @param {string} text @param {string} language */
async function explain(text, language) {
  /** @type {[Reading, EdgeResponse & { reason: string }]} */
  const [reading, reply] = await Promise.all([
    json('v1/explain/message', { text, language: language || undefined }),
    json('v1/explain/reply', { text }),
  ]);
  const calls = reading.local_plan.map((call) =>
    el('p', {}, el('code', {}, `${call.skill_id} ${JSON.stringify(call.arguments)}`)),
  );
  const bubbles = (reply.reply_bubbles ?? (reply.reply_text ? [reply.reply_text] : [])).map((words) =>
    el('div', 'bubble deliberative', el('p', { dir: 'auto' }, words)),
  );
  const delay = reply.burst_delay_ms;
  return [
    el('h3', {}, 'Read as a message'),
    facts([
      ['While busy', badge(reading.control)],
      ['Tone', badge(reading.tone)],
      ['To an approval', badge(reading.approval)],
      ['With no model', calls.length > 0 ? el('div', {}, ...calls) : 'no skill would be called'],
    ]),
    el('h3', {}, 'Split as a reply'),
    el('div', 'bubbles', ...bubbles),
    facts([
      ['Why', reply.reason],
      ['Wait after the first', delay ? ms(delay) : 'none'],
    ]),
  ];
}
