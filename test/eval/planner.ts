import { planLocally } from '../../src/reasoner/local-planner/plan-locally';
import { BUILT_IN_READS, sureCalls } from '../../src/reasoner/local-planner/sure-calls';
import { ASK_SKILL_ID } from '../../src/skills/skill';
import type { Measure } from './measure';

const RIGHT_SKILL = new Map([
  ['weather', 'weather.forecast'],
  ['time', 'clock.now'],
  ['list_show', 'reminders.read_items'],
  ['reminder_show', 'reminders.read_items'],
  ['reminder_set', 'reminders.add_item'],
]);
const ASKS_FOR_A_WRITE = new Set(['list_edit', 'reminder_set', 'reminder_cancel']);
const WRITES = new Set(
  ['add_item', 'complete_item', 'remove_item', 'clear_list']
    .map((name) => `reminders.${name}`)
    .concat('memory.remember', 'memory.forget'),
);

/** A question back to the person counts as neither a write nor the right skill. */
export function scorePlanner(rows: { text: string; label: string }[]): Measure[] {
  const plans = rows.map(({ text, label }) => ({
    label,
    ids: planLocally(text).map(({ skillId }) => skillId),
    sure: sureCalls(text).map(({ skillId }) => skillId),
  }));
  type Plan = (typeof plans)[number];
  const measure = (name: string, among: (label: string) => boolean, counts: (plan: Plan) => boolean) => {
    const relevant = plans.filter(({ label }) => among(label));
    return { name, count: relevant.filter(counts).length, total: relevant.length };
  };
  const writes = ({ ids }: Plan) => ids.some((id) => WRITES.has(id));
  const right = ({ label, ids }: Plan) => ids.some((id) => id === RIGHT_SKILL.get(label));
  const isRead = (label: string) => BUILT_IN_READS.includes(RIGHT_SKILL.get(label) ?? '');
  const ahead = ({ sure }: Plan) => sure.length === 1 && BUILT_IN_READS.includes(sure[0]!);
  const madeAhead = plans.filter(ahead);

  return [
    {
      ...measure('writes when no write was asked for', (label) => !ASKS_FOR_A_WRITE.has(label), writes),
      goal: { atMost: 0.005 },
    },
    {
      ...measure(
        'right skill for weather, time, read and set-reminder',
        (label) => RIGHT_SKILL.has(label),
        right,
      ),
      goal: { atLeast: 0.85 },
    },
    ...[...RIGHT_SKILL.keys()].map((kind) =>
      measure(`right skill for ${kind}`, (label) => label === kind, right),
    ),
    measure(
      'reminder_set answered with a question',
      (label) => label === 'reminder_set',
      ({ ids }) => ids.includes(ASK_SKILL_ID),
    ),
    measure('writes for list_edit', (label) => label === 'list_edit', writes),
    measure(
      'any call for other',
      (label) => label === 'other',
      ({ ids }) => ids.length > 0,
    ),
    measure('read ahead, of requests for a read', isRead, ahead),
    {
      ...measure('read ahead, of all other messages', (label) => !isRead(label), ahead),
      goal: { atMost: 0.02 },
    },
    {
      name: 'wrong skill, of all that were read ahead',
      count: madeAhead.filter(({ label, sure }) => sure[0] !== RIGHT_SKILL.get(label)).length,
      total: madeAhead.length,
    },
    measure(
      'draft left out for a write that was not asked',
      (label) => !ASKS_FOR_A_WRITE.has(label),
      ({ sure }) => sure.some((id) => WRITES.has(id)),
    ),
  ];
}
