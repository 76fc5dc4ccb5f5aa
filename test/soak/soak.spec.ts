import type { LoggedEvent } from '../../src/conversation/log/log-events';
import { CHECKS, type Evidence, answerFor, failuresOf } from './evidence';
import { soak } from './soak';

it('loses nothing and repeats nothing over a few kills', async () => {
  const { evidence } = await soak({ engine: 'sqlite', kills: 3, seed: 1 });
  expect(evidence.acknowledged.length).toBeGreaterThan(0);
  expect(failuresOf(evidence)).toEqual({});
}, 180_000);

describe("the soak's checks", () => {
  const bubble = (bubble_id: string, kind: string, text: string) => ({
    type: 'bubble',
    bubble_id,
    kind,
    text,
  });
  const message = { type: 'message', id: 'p1', text: 'remind p1' };
  const replies = answerFor('p1').map((text, index) => bubble(`b_${index}`, 'reply', text));
  const set = { type: 'skill', skill_id: 'reminders.add_item', status: 'success', summary: 'Added p1.' };
  const reminder = bubble('b_8', 'notice', 'Reminder: p1');
  const closing = { type: 'turn', state: 'completed', message_ids: ['p1'] };
  const read = { type: 'skill', skill_id: 'weather.forecast', status: 'failed', ahead: true };
  const events: object[] = [message, read, set, ...replies, closing, reminder];

  const logOf = (some: object[]) => ({ log: some.map((event) => ({ cursor: 1, ...event }) as LoggedEvent) });
  const without = (lost: unknown) => logOf(events.filter((event) => event !== lost));
  const sound: Evidence = {
    ...logOf(events),
    acknowledged: ['p1'],
    bankCalls: ['p1'],
    followed: [1],
    audit: { valid: true, entries: 0, head: '' },
    disruptions: [1, 2, 3, 4, 5, 6].map((second) => second * 1000),
    faults: [],
  };
  const failed = (cause: string | undefined, atSecond: number) =>
    logOf([
      { ...message, at: new Date(0).toISOString() },
      read,
      { ...closing, state: 'failed', cause, at: new Date(atSecond * 1000).toISOString() },
    ]);

  const damage: [keyof typeof CHECKS, Partial<Evidence>][] = [
    ['no acknowledged message lost', without(message)],
    ['no message twice', logOf([...events, message])],
    ['no skill run twice', { bankCalls: ['p1', 'p1'] }],
    ['no bubble twice', logOf([...events, { ...replies[0], bubble_id: 'b_9' }])],
    ['no bubble twice', logOf([...events, bubble('b_0', 'reflex', 'one sec')])],
    ['no bubble lost', without(replies[1])],
    ['some read ran ahead', without(read)],
    ['only reads ran ahead', logOf([...events, { ...set, ahead: true }])],
    [
      'no question answered without its read',
      logOf([{ ...message, text: 'p1?' }, read, ...replies, closing]),
    ],
    ['no reminder twice', logOf([...events, { ...reminder, bubble_id: 'b_9' }])],
    ['no reminder lost', without(reminder)],
    ['every turn ended, once', without(closing)],
    ['every turn ended, once', logOf([...events, closing])],
    ['every failed turn accounted for', failed(undefined, 7)],
    ['every failed turn accounted for', failed('fault', 7)],
    ['every failed turn accounted for', failed('too_many_recoveries', 5)],
    ['the feed skipped nothing', { followed: [] }],
    [
      'audit chain valid',
      { audit: { valid: false, entries: 0, first_bad_entry: 1, reason: 'It is missing.' } },
    ],
    ['no fault', { faults: ['A turn hit a fault'] }],
  ];

  it.each(damage)('"%s" fails alone when that is untrue', (name, change) => {
    expect(failuresOf(sound)).toEqual({});
    expect(Object.keys(failuresOf({ ...sound, ...change }))).toEqual([name]);
  });

  it('allow a turn to give up once it has met six kills', () => {
    expect(failuresOf({ ...sound, ...failed('too_many_recoveries', 7) })).toEqual({});
  });

  it('are all tried here', () => {
    expect(new Set(damage.map(([name]) => name))).toEqual(new Set(Object.keys(CHECKS)));
  });
});
