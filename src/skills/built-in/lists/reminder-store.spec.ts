import { type RunningSkills, startBuiltInSkills } from '../../../../test/support/built-in-skills';
import type { Reminder } from './list-item';

let app: RunningSkills;
beforeEach(async () => (app = await startBuiltInSkills()));
afterEach(() => app.close());

const at = Date.parse;
const add = (args: Record<string, string>, context = {}) => app.run('reminders.add_item', args, context);
const fire = (reminder: Reminder, nowMs: number) =>
  app.db.transaction().execute((trx) => app.reminders.markFired(trx, reminder, nowMs));

const firstReminder = async () => (await app.store.itemsOf({ conversationId: 'a' }))[0] as Reminder;

it('gives the soonest reminders over all conversations, but for those left out', async () => {
  await add({ item: 'no time' });
  await add({ item: 'later', when: 'in 5 minutes' });
  await add({ item: 'sooner', when: 'in 2 minutes' }, { conversationId: 'b' });
  const sooner = { conversation_id: 'b', due_at: at('2027-02-03T10:20Z') };
  const later = { conversation_id: 'a', due_at: at('2027-02-03T10:23Z') };
  expect(await app.reminders.soonestDue(10, [])).toEqual([sooner, later]);
  expect(await app.reminders.soonestDue(1, [])).toEqual([sooner]);
  expect(await app.reminders.soonestDue(10, ['b'])).toEqual([later]);
});

it('tells a listener of each new reminder, until it stops listening', async () => {
  const heard: number[] = [];
  const stop = app.reminders.onReminderAdded((dueAt) => heard.push(dueAt));
  await add({ item: 'no time' });
  await add({ item: 'tea', when: 'in 2 minutes' });
  stop();
  await add({ item: 'toast', when: 'in 3 minutes' });
  expect(heard).toEqual([at('2027-02-03T10:20Z')]);
});

it.each([
  ['reminders', 'in 2 minutes', []],
  ['shopping', 'in 2 minutes', [{ due: undefined }]],
  ['reminders', 'every 2 minutes', [{ due: { at: at('2027-02-03T10:22Z') } }]],
])('lets one caller fire an item on %s due %s', async (list, when, left) => {
  await add({ item: 'tea', list, when });
  const now = at('2027-02-03T10:20Z');
  const due = await firstReminder();
  expect(await Promise.all([fire(due, now), fire(due, now)])).toEqual([true, false]);
  expect(await app.store.itemsOf({ conversationId: 'a' })).toMatchObject(left);
});

it.each([{ item: '"tea' }, { item: '7' }, { list: '' }])(
  'passes over a row damaged to %j',
  async (damage) => {
    await add({ item: 'tea', when: 'in 2 minutes' });
    await app.db.updateTable('list_items').set(damage).execute();
    await add({ item: 'toast', when: 'in 3 minutes' });
    expect(await app.store.itemsOf({ conversationId: 'a' })).toMatchObject([{ item: 'toast' }]);
    expect(await app.reminders.nextDue('a', at('2027-02-03T10:30Z'))).toMatchObject({ item: 'toast' });
    expect(await app.reminders.soonestDue(10, [])).toHaveLength(1);
  },
);

it.each([
  '{',
  '{"every":0,"unit":"day","start":"2027-02-03T10:20:00","zone":"UTC"}',
  '{"every":1,"unit":"day","start":"2027-02-03T10:20:00","zone":"Nowhere"}',
  '{"every":1,"unit":"week","weekdays":[],"start":"2027-02-03T10:20:00","zone":"UTC"}',
])('fires a reminder once if its recurrence is damaged to %s', async (recurrence) => {
  await add({ item: 'tea', when: 'every 2 minutes' });
  await app.db.updateTable('list_items').set({ recurrence }).execute();
  expect(await fire(await firstReminder(), at('2027-02-03T10:20Z'))).toBe(true);
  expect(await app.store.itemsOf({ conversationId: 'a' })).toEqual([]);
});

it('leaves a reminder due when the transaction fails', async () => {
  await add({ item: 'tea', when: 'in 2 minutes' });
  const now = at('2027-02-03T10:20Z');
  const due = await firstReminder();
  const failing = app.db.transaction().execute(async (trx) => {
    await app.reminders.markFired(trx, due, now);
    throw new Error('disk full');
  });
  await expect(failing).rejects.toThrow('disk full');
  expect(await firstReminder()).toEqual(due);
});

it('keeps the wall time and zone, and skips what was missed', async () => {
  await add({ item: 'stand up', when: 'weekdays at 16:30' }, { timezone: 'America/Los_Angeles' });
  const fireAt = async (time: string) => {
    const due = await firstReminder();
    expect(due.due.recurrence).toMatchObject({ start: '2027-02-03T16:30:00', zone: 'America/Los_Angeles' });
    await fire(due, at(time));
    return (await firstReminder()).due.at;
  };
  expect(await fireAt('2027-02-05T00:30Z')).toBe(at('2027-02-06T00:30Z'));
  expect(await fireAt('2027-02-06T00:30Z')).toBe(at('2027-02-09T00:30Z'));
  expect(await fireAt('2027-03-14T12:00Z')).toBe(at('2027-03-15T23:30Z'));
});
