import { SkillSettings } from '../../../config/settings/skills';
import { startCore } from '../../../test/support/core';
import { VirtualClock } from '../../../test/support/virtual-clock';
import { createLog } from '../../runtime/log';
import { ListStore } from '../../skills/built-in/lists/list-store';
import { ReminderStore } from '../../skills/built-in/lists/reminder-store';
import { Database } from '../../store/database';
import { Conversations } from '../conversations';
import type { LoggedEvent } from '../log/log-events';
import { LogFeed } from '../log/log-feed';
import { STORAGE_FAILED } from '../inbound-event';
import { ReminderLoop } from './reminder-loop';
import { ReminderSender } from './reminder-sender';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const noModel = { configured: false, complete: () => Promise.reject(new Error('There is no model')) };

/** A clock whose date can be set, as a system's can, while its timers run on. */
class SettableClock extends VirtualClock {
  private offset = 0;

  override now() {
    return super.now() + this.offset;
  }

  setTo(time: string) {
    this.offset = Date.parse(time) - super.now();
  }
}

const cleanups: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

async function setUp(now = '2027-02-03T10:18:00Z') {
  const clock = new SettableClock();
  clock.setTo(now);
  const core = await startCore({ clock, model: noModel });
  cleanups.push(() => core.close());
  const [db, lists, conversations] = [core.get(Database), core.get(ListStore), core.get(Conversations)];
  const reminders = core.get(ReminderStore);
  const sender = new ReminderSender(reminders, conversations, clock);
  const loop = new ReminderLoop(reminders, sender, clock, createLog('silent'));
  loop.onApplicationBootstrap();
  cleanups.push(() => loop.onModuleDestroy());

  return {
    clock,
    db,
    lists,
    conversations,
    sender,
    say: async (id: string, text: string, timezone?: string) => {
      await conversations.post(id, { type: 'message', text, timezone, pace: 'none' });
      await clock.advance(0);
    },
    add: async (id: string, item: string, inMs: number, { list = 'reminders', store = lists } = {}) => {
      await conversations.post(id, { type: 'backchannel' });
      await store.add({ conversationId: id, list, item, due: { at: clock.now() + inMs } });
    },
    /** Moves the date on without running a timer for each second, then lets this much time pass. */
    skipTo: async (time: string, thenMs = MINUTE) => {
      clock.setTo(time);
      await clock.advance(thenMs);
    },
    notices: async (id: string) => {
      const events: LoggedEvent[] = [];
      for (let page; (page = await core.get(LogFeed).page(id, events.at(-1)?.cursor ?? 0)).events.length > 0;)
        events.push(...page.events);
      return events.flatMap((event) =>
        event.type === 'bubble' && event.kind === 'notice' ? `${event.at} ${event.text}` : [],
      );
    },
  };
}

describe('a reminder', () => {
  it('comes at its time, once, in the conversation that asked', async () => {
    const { clock, say, notices, lists } = await setUp();
    await say('ana', 'remind me to stretch in 2 minutes');
    await say('bo', 'what time is it');
    await clock.advance(5 * MINUTE);
    expect(await notices('ana')).toEqual(['2027-02-03T10:20:00.000Z Reminder: stretch']);
    expect(await notices('bo')).toEqual([]);
    expect(await lists.itemsOf({ conversationId: 'ana' })).toEqual([]);
  });

  it('comes at the local time that was asked for', async () => {
    const { say, skipTo, notices } = await setUp();
    await say('ana', 'remind me to eat on 4 February at 13:00', 'Pacific/Auckland');
    await skipTo('2027-02-03T23:59:30Z');
    expect(await notices('ana')).toEqual(['2027-02-04T00:00:00.000Z Reminder: eat']);
  });

  it('recurs on weekdays, and not at the weekend', async () => {
    const { say, skipTo, notices } = await setUp('2027-02-05T18:00:00Z');
    await say('ana', 'remind me to log off every weekday at 16:30', 'America/Los_Angeles');
    for (const day of ['06', '07', '08', '09']) await skipTo(`2027-02-${day}T00:29:30Z`);
    expect(await notices('ana')).toEqual([
      '2027-02-06T00:30:00.000Z Reminder: log off',
      '2027-02-09T00:30:00.000Z Reminder: log off',
    ]);
  });

  it('comes once on the night when its time happens twice', async () => {
    const { say, skipTo, notices } = await setUp('2027-10-30T12:00:00Z');
    await say('ana', 'remind me to check the oven every day at 2:30am', 'Europe/Oslo');
    for (const hour of ['00', '01']) await skipTo(`2027-10-31T${hour}:29:30Z`);
    expect(await notices('ana')).toEqual(['2027-10-31T00:30:00.000Z Reminder: check the oven']);
  });

  it('comes on time when it is due sooner than the next look', async () => {
    const { clock, add, notices } = await setUp();
    await clock.advance(100);
    await add('ana', 'figs', 200, { list: 'shopping' });
    await clock.advance(MINUTE);
    expect(await notices('ana')).toEqual(['2027-02-03T10:18:00.300Z Reminder from the shopping list: figs']);
  });

  it('comes on time when another instance added it', async () => {
    const { clock, db, add, notices } = await setUp();
    await add('ana', 'later', HOUR);
    await clock.advance(100);
    await add('ana', 'sooner', 1400, {
      store: new ListStore(db, new ReminderStore(db), new SkillSettings()),
    });
    await clock.advance(MINUTE);
    expect(await notices('ana')).toEqual(['2027-02-03T10:18:01.500Z Reminder: sooner']);
  });

  it('follows a system clock that is set back', async () => {
    const { add, skipTo, notices } = await setUp();
    await add('ana', 'stretch', 500);
    await skipTo('2027-02-03T10:17:00Z', 2 * MINUTE);
    expect(await notices('ana')).toEqual(['2027-02-03T10:18:00.500Z Reminder: stretch']);
  });

  it('says when it is late, in local time, and tells missed occurrences once', async () => {
    const { say, skipTo, notices } = await setUp();
    await say('ana', 'remind me to call Bo in 2 minutes', 'Europe/Oslo');
    await say('ana', 'remind me to water the figs every day at 9am');
    await skipTo('2027-02-07T07:00:00Z');
    await skipTo('2027-02-07T07:59:30Z');
    expect((await notices('ana')).map((notice) => notice.replace(/^\S+ /, ''))).toEqual([
      'Reminder: call Bo (3 days late: it was due on Wednesday 3 February at 11:20)',
      'Reminder: water the figs (2 days late: it was due on Thursday 4 February at 09:00, and again since)',
      'Reminder: water the figs',
    ]);
  });

  it('comes with every other that is due at the same moment', async () => {
    const { clock, add, notices } = await setUp();
    const ids = Array.from({ length: 130 }, (_, index) => `person ${index}`);
    for (const id of ids) await add(id, 'vote', 5000);
    await clock.advance(5000);
    for (const id of ids) expect(await notices(id)).toEqual(['2027-02-03T10:18:05.000Z Reminder: vote']);
  });

  it('comes in order among hundreds in one conversation, at a few rows read for each', async () => {
    const { clock, db, add, notices } = await setUp();
    const items = Array.from({ length: 200 }, (_, index) => `item ${index}`);
    for (const [index, item] of items.entries()) await add('ana', item, 1000, { list: `list ${index % 2}` });
    await clock.advance(900);
    const queries = jest.spyOn(db.getExecutor(), 'executeQuery');
    await clock.advance(100);
    const results = queries.mock.results.map(({ value }) => value as Promise<{ rows: object[] }>);
    const read = (await Promise.all(results)).flatMap(({ rows }) => rows.filter((row) => 'due_at' in row));
    expect(read.length).toBeGreaterThanOrEqual(items.length);
    expect(read.length).toBeLessThan(3 * items.length);
    expect((await notices('ana')).map((notice) => notice.split(': ').at(-1))).toEqual(items);
  });
});

describe('when sending goes wrong', () => {
  it.each([
    ['is unavailable', () => Promise.resolve(STORAGE_FAILED)],
    ['throws', () => Promise.reject(new Error('broken'))],
    ['never answers', () => new Promise<never>(() => undefined)],
  ])('a conversation that %s neither spins the loop nor holds up another', async (_how, fail) => {
    const { clock, conversations, add, notices } = await setUp();
    const notify = conversations.notify.bind(conversations);
    const attempts = jest
      .spyOn(conversations, 'notify')
      .mockImplementation((id, ...rest) => (id === 'stuck' ? fail() : notify(id, ...rest)));
    for (let n = 0; n < 120; n++) await add('stuck', `item ${n}`, 1000, { list: `list ${n % 2}` });
    await add('ana', 'stretch', 1500);
    await clock.advance(MINUTE);
    expect(await notices('ana')).toEqual(['2027-02-03T10:18:01.500Z Reminder: stretch']);
    expect(attempts.mock.calls.length).toBeLessThan(10);
  });

  it('a failed commit loses nothing, and the reminder comes once when the database is back', async () => {
    const { clock, db, add, notices } = await setUp();
    await add('ana', 'stretch', 1000);
    await db.schema.alterTable('events').renameTo('elsewhere').execute();
    await clock.advance(5000);
    await db.schema.alterTable('elsewhere').renameTo('events').execute();
    await clock.advance(MINUTE);
    expect(await notices('ana')).toEqual([expect.stringContaining('Reminder: stretch (7 seconds late')]);
  });

  it('the loop outlives a database that cannot be read', async () => {
    const { clock, db, add, notices } = await setUp();
    await add('ana', 'stretch', 10_000);
    await db.schema.alterTable('list_items').renameTo('elsewhere').execute();
    await clock.advance(5000);
    await db.schema.alterTable('elsewhere').renameTo('list_items').execute();
    await clock.advance(MINUTE);
    expect(await notices('ana')).toEqual(['2027-02-03T10:18:10.000Z Reminder: stretch']);
  });

  it('a notice whose reminder someone else has just claimed is not stored', async () => {
    const { clock, db, lists, conversations, add, notices } = await setUp();
    await add('ana', 'stretch', 1000);
    const notify = conversations.notify.bind(conversations);
    const raced = jest.spyOn(conversations, 'notify').mockImplementationOnce(async (...args) => {
      const [item] = await lists.itemsOf({ conversationId: 'ana' });
      await new ReminderStore(db).markFired(db, { ...item!, due: item!.due! }, clock.now());
      return notify(...args);
    });
    await clock.advance(MINUTE);
    expect(raced).toHaveBeenCalledTimes(1);
    expect(await notices('ana')).toEqual([]);
  });

  it('an erasure that has begun is not undone by a due reminder', async () => {
    const { db, conversations, sender, add } = await setUp();
    await add('ana', 'stretch', -1, { store: new ListStore(db, new ReminderStore(db), new SkillSettings()) });
    expect(await Promise.all([conversations.erase('ana'), sender.sendNext('ana')])).toEqual([
      undefined,
      'none_due',
    ]);
    expect(await db.selectFrom('conversations').selectAll().execute()).toEqual([]);
  });
});
