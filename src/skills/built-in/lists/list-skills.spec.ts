import { type RunningSkills, startBuiltInSkills } from '../../../../test/support/built-in-skills';
import { MAX_ITEMS_PER_LIST, MAX_LISTS_PER_CONVERSATION } from './list-store';

let app: RunningSkills;
beforeEach(async () => (app = await startBuiltInSkills()));
afterEach(() => app.close());

async function say(name: string, args = {}, context = {}) {
  const { status, summary } = await app.run(`reminders.${name}`, args, context);
  return status === 'success' ? summary : `${status}: ${summary}`;
}

async function fill(list: string, ...items: string[]) {
  for (const item of items) await say('add_item', { item, list });
}

describe('adding and reading', () => {
  it('keeps one list under the ways of naming it, in order', async () => {
    expect(await say('add_item', { item: 'figs', list: 'Shopping List' })).toBe(
      'Added "figs" to the shopping list.',
    );
    await fill('my shopping list', 'Brie');
    expect(await say('read_items', { list: 'shopping' })).toBe('On the shopping list: figs, Brie.');
  });

  it('takes the grocery list for the shopping list', async () => {
    expect(await say('add_item', { item: 'figs', list: 'my grocery list' })).toBe(
      'Added "figs" to the shopping list.',
    );
    await fill('shopping', 'tea', 'jam');
    expect(await say('remove_item', { item: 'tea', list: 'groceries' })).toBe(
      'Removed "tea" from the shopping list.',
    );
    expect(await say('read_items', { list: 'grocery' })).toBe('On the shopping list: figs, jam.');
    expect(await say('clear_list', { list: 'grocery' })).toBe('Cleared the shopping list (2 items).');
  });

  it('keeps a grocery list that already exists apart from the shopping list', async () => {
    await app.store.add({ conversationId: 'a', list: 'grocery', item: 'leeks', due: undefined });
    await fill('shopping', 'socks');
    await fill('groceries', 'figs');
    expect(await say('read_items', { list: 'grocery list' })).toBe('On the grocery list: leeks, figs.');
  });

  it('adds to the to-do list, and reads every list, when none is named', async () => {
    expect(await say('read_items')).toBe('There is nothing on any list.');
    await say('add_item', { item: 'fix the gate' });
    await fill('shopping', 'figs');
    expect(await say('read_items', { list: 'my list' })).toBe(
      'On the to-do list: fix the gate. On the shopping list: figs.',
    );
    expect(await say('read_items', { list: 'packing' })).toBe(
      'The packing list is empty. Other lists: to-do, shopping.',
    );
  });

  it('does not add an item twice, or a blank one', async () => {
    await fill('shopping', 'figs');
    expect(await say('add_item', { item: 'Figs', list: 'shopping' })).toBe(
      '"Figs" is already on the shopping list.',
    );
    expect(await say('add_item', { item: '  ' })).toBe('failed: What should I add?');
    expect(await app.store.itemsOf({ conversationId: 'a' })).toHaveLength(1);
  });

  it('keeps any text as it was given', async () => {
    const item = `Rob'); drop table list_items;-- \0 "50%" 🥑 \ud800`;
    await fill('shopping', item);
    expect(await app.store.itemsOf({ conversationId: 'a' })).toMatchObject([{ item }]);
  });

  it('keeps lists to their conversation, and loses them with it', async () => {
    await fill('shopping', 'figs');
    const other = { conversationId: 'b' };
    expect(await say('read_items', {}, other)).toBe('There is nothing on any list.');
    expect(await say('remove_item', { item: 'figs' }, other)).toMatch(/^failed/);
    await say('clear_list', { list: 'shopping' }, other);
    expect(await app.store.itemsOf({ conversationId: 'a' })).toHaveLength(1);
    await app.db.deleteFrom('conversations').where('id', '=', 'a').execute();
    expect(await app.store.itemsOf({ conversationId: 'a' })).toEqual([]);
  });

  it('bounds the items on a list, also when they arrive together, and the lists in a conversation', async () => {
    const adds = Array.from({ length: MAX_ITEMS_PER_LIST + 1 }, (_, n) =>
      say('add_item', { item: `#${n}`, list: 'big' }),
    );
    expect((await Promise.all(adds)).filter((summary) => summary.startsWith('failed'))).toEqual([
      `failed: I couldn't add "#100": the big list is full, with 100 items.`,
    ]);
    for (let n = 1; n < MAX_LISTS_PER_CONVERSATION; n++) await fill(`l${n}`, 'x');
    expect(await say('add_item', { item: 'x', list: 'extra' })).toMatch(/^failed: .* already 20 lists/);
    expect(await say('read_items')).toMatch(/#4, and 95 more\. .* On the l19 list: x\.$/);
  });

  it('changes nothing once it is aborted', async () => {
    await expect(say('add_item', { item: 'figs' }, { signal: AbortSignal.abort() })).rejects.toThrow();
    expect(await app.store.itemsOf({ conversationId: 'a' })).toEqual([]);
  });
});

describe('reminders', () => {
  it('works out the time and echoes it', async () => {
    expect(await say('add_item', { item: 'stretch', when: 'in 2 minutes' })).toBe(
      'Reminder set: "stretch" on Wednesday 3 February at 10:20.',
    );
  });

  it('confirms in local time and stores the instant', async () => {
    const args = { item: 'call Bo', when: '13:00 on 2027-02-04' };
    expect(await app.run('reminders.add_item', args, { timezone: 'Pacific/Auckland' })).toMatchObject({
      summary: expect.stringContaining('Thursday 4 February at 13:00'),
      details: { due_at: '2027-02-04T00:00:00.000Z' },
    });
  });

  it('stores nothing when it has to ask', async () => {
    expect(await say('add_item', { item: 'rent', when: '03/04' })).toBe(
      `failed: I haven't set a reminder for "rent". Do you mean 4 March or 3 April?`,
    );
    expect(await app.store.itemsOf({ conversationId: 'a' })).toEqual([]);
  });

  it('gives a time to an item that had none, and reads it among the reminders', async () => {
    await fill('shopping', 'figs', 'tea');
    expect(await say('add_item', { item: 'figs', list: 'shopping', when: 'at 5' })).toBe(
      'Added "figs" to the shopping list, with a reminder on Wednesday 3 February at 17:00.',
    );
    expect(await say('read_items', { list: 'reminders' })).toBe(
      'On the shopping list: figs (Wednesday 3 February at 17:00).',
    );
    expect(await app.store.itemsOf({ conversationId: 'a' })).toHaveLength(2);
  });

  it('keeps a recurring reminder when it is completed, and ends it when it is removed', async () => {
    await say('add_item', { item: 'pills', when: 'every day at 8am' });
    expect(await say('complete_item', { item: 'pills' })).toMatch(/repeats.*Thursday 4 February at 08:00/);
    expect(await say('remove_item', { item: 'pills' })).toBe('Removed "pills" from the reminders list.');
    expect(await app.reminders.soonestDue(1, [])).toEqual([]);
  });

  it('tells two reminders with the same words apart by their time', async () => {
    await say('add_item', { item: 'call Bo', when: 'Friday' });
    await say('add_item', { item: 'call Bo', when: 'Monday' });
    expect(await say('remove_item', { item: 'call Bo' })).toMatch(/^failed: .*\(Friday.* or .*\(Monday/);
    await say('remove_item', { item: 'call Bo on Friday' });
    expect(await say('read_items')).toBe('On the reminders list: call Bo (Monday 8 February at 09:00).');
  });
});

describe('taking off', () => {
  it('asks which of two is meant, and removes nothing', async () => {
    await fill('shopping', 'oat milk', 'milk chocolate');
    expect(await say('remove_item', { item: 'milk' })).toBe(
      `failed: I haven't changed anything. Which do you mean: "oat milk" or "milk chocolate"?`,
    );
    expect(await app.store.itemsOf({ conversationId: 'a' })).toHaveLength(2);
  });

  it.each([
    ['milk', 'Milk'],
    ['the tomato', 'tomatoes'],
    ['cherry', 'cherries'],
    ['creme', 'crème fraîche'],
    ['🥑', '🥑'],
  ])('takes "%s" for "%s"', async (item, found) => {
    await fill('shopping', 'oat milk', 'Milk', 'tomatoes', 'cherries', 'crème fraîche', '🥑');
    expect(await say('complete_item', { item })).toBe(`Marked "${found}" as done on the shopping list.`);
    expect(await say('read_items')).not.toContain(found);
  });

  it.each(['tea', '.*', '%', 'the'])('does not find "%s" in "steak"', async (item) => {
    await fill('shopping', 'steak');
    expect(await say('remove_item', { item, list: 'shopping' })).toBe(
      `failed: I couldn't find "${item}" on the shopping list.`,
    );
  });

  it('asks which list when the item is on two', async () => {
    await fill('shopping', 'soap');
    await fill('packing', 'soap');
    expect(await say('complete_item', { item: 'soap' })).toMatch(
      /^failed: .*shopping list or .*packing list\?$/,
    );
    expect(await say('remove_item', { item: 'soap', list: 'packing' })).toBe(
      'Removed "soap" from the packing list.',
    );
  });

  it('clears only the list that is named', async () => {
    await fill('shopping', 'figs', 'tea');
    await fill('packing', 'soap');
    expect(await say('clear_list', { list: 'the list' })).toBe('failed: Which list should I clear?');
    expect(await say('clear_list', { list: 'shopping' })).toBe('Cleared the shopping list (2 items).');
    expect(await say('clear_list', { list: 'shopping' })).toBe('The shopping list was already empty.');
    expect(await say('read_items')).toBe('On the packing list: soap.');
  });
});
